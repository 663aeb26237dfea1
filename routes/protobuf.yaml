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
    # protobuf.ts lifts this once there is nothing to fetch.
    withheld: it would download modules that buf.lock names. Run `buf build` in the project.
    # It keeps a changed file's old references beside the new ones.
    changes: restart
sample:
  symbol: Total
  files:
    buf.yaml: |
      version: v2
      lint: { use: [PACKAGE_DEFINED] }
    price.proto: |
      syntax = "proto3";
      package shop;
      message Total { int32 amount = 1; }
    cart.proto: |
      syntax = "proto3";
      package shop;
      import "price.proto";
      message Cart { Total due = 1; }
  added:
    order.proto: |
      syntax = "proto3";
      package shop;
      import "price.proto";
      message Order { Total paid = 1; }
  broken:
    cart.proto: |
      syntax = "proto3";
      package shop;
      message Cart { Missing due = 1; }
