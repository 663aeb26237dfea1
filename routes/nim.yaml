# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Nim
files: { "*.{nim,nims}": nim }
markers: ["*.nimble"]
libraries: { folders: [nimcache] }
tokens: { comments: ["#[ ]#", "#"], quotes: ['"'], interpolation: "{" }
chain: [nimlangserver]
servers:
  nimlangserver:
    command: [nimlangserver]
    install:
      hint: nimble install -g nimlangserver
      run: [nimble, install, -g, nimlangserver]
    # It evaluates the project's .nimble file and its macros.
    runsProjectCode: true
