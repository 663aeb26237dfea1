# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Erlang
files: { "*.{erl,hrl,escript}": erlang }
markers: [.elp.toml, rebar.config, erlang.mk]
root: outermost
wordCharacters: "@"
libraries: { folders: [_build] }
tokens: { comments: ["%"], quotes: ['"'] }
chain: [elp]
servers:
  elp:
    command: [elp, server]
    versionArgs: [version]
    install: { hint: "put elp from the Erlang Language Platform's releases on PATH" }
    # It runs rebar3, with the project's plugins and scripts.
    runsProjectCode: true
