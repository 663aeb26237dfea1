# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Zig
files: { "*.{zig,zon}": zig }
markers: [build.zig, zls.json]
libraries: { folders: [.zig-cache, zig-cache, zig-out] }
tokens: { comments: ["//"], quotes: ['"', "'"] }
chain: [zls]
servers:
  zls:
    command: [zls]
    install: { hint: "put the release of zls that matches your Zig version on PATH" }
    # It runs build.zig to find the project's modules.
    runsProjectCode: true
