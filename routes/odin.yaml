# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Odin
files: { "*.odin": odin }
markers: [ols.json]
tokens: { comments: ["//", "/* */"], quotes: ['"', "'"] }
chain: [ols]
servers:
  ols:
    command: [ols]
    install: { hint: "put ols from its releases on PATH" }
    # A project's ols.json can name the program that checks it.
    runsProjectCode: true
