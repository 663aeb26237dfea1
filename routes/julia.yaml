# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Julia
files: { "*.jl": julia }
markers: [Project.toml, JuliaProject.toml]
wordCharacters: "!"
tokens: { comments: ["#= =#", "#"], quotes: ['"'], interpolation: "$" }
chain: [LanguageServer]
servers:
  LanguageServer:
    command: [julia, --startup-file=no, --history-file=no, --quiet, -e, "using LanguageServer; runserver()"]
    install:
      hint: in Julia, run import Pkg; Pkg.add("LanguageServer")
      run: [julia, -e, 'import Pkg; Pkg.add("LanguageServer")']
    # It loads the project's dependencies to index them.
    runsProjectCode: true
    keyEnv: [JULIA_PROJECT, JULIA_DEPOT_PATH]
    # Julia compiles the server on its first start.
    timeouts: { start: 180 }
