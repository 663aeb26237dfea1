# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Protocol Buffers
kind: data
files: { "*.proto": proto }
markers: [buf.work.yaml, buf.yaml]
root: outermost
chain: [buf]
servers:
  # It publishes twice for each version, and the first set is empty.
  buf:
    command: [buf, lsp, serve]
    install:
      hint: npm install -g @bufbuild/buf
      run: [npm, install, -g, "@bufbuild/buf"]
    # It runs the lint plugins that buf.yaml names.
    runsProjectCode: true
