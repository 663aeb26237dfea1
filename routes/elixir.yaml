# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Elixir
files: { "*.{ex,exs}": elixir }
markers: [mix.exs]
# The applications of an umbrella project share one server.
root: outermost
wordCharacters: "?!"
libraries: { folders: [_build, .elixir_ls, .expert] }
tokens: { comments: ["#"], quotes: ['"', "'"], interpolation: "#{" }
chain: [elixir-ls, expert]
servers:
  # It keeps its builds in the project's .elixir_ls folder.
  elixir-ls:
    command: [elixir-ls]
    install: { hint: "brew install elixir-ls, or put language_server.sh from its releases on PATH as elixir-ls" }
    # It compiles the project, which runs mix.exs and macros.
    runsProjectCode: true
    settings:
      # Dialyzer's first run takes many minutes.
      elixirLS: { dialyzerEnabled: false, fetchDeps: false }
  expert:
    command: [expert, --stdio]
    install: { hint: "put the program from Expert's releases on PATH as expert" }
    # It compiles the project, which runs mix.exs and macros.
    runsProjectCode: true
