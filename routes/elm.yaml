# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Elm
files: { "*.elm": elm }
markers: [elm.json]
libraries: { folders: [elm-stuff] }
tokens: { comments: ["--", "{- -}"], quotes: ['"'] }
chain: [elm-language-server]
servers:
  elm-language-server:
    command: [elm-language-server, --stdio]
    install:
      hint: npm install -g @elm-tooling/elm-language-server; it needs elm on PATH
      run: [npm, install, -g, "@elm-tooling/elm-language-server"]
    # It can run the compiler that it finds in the project's node_modules.
    runsProjectCode: true
