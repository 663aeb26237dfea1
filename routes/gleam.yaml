# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Gleam
files: { "*.gleam": gleam }
markers: [gleam.toml]
grammar:
  name: gleam
  lineComment: //
  imports: [unqualified_import]
chain: [gleam]
servers:
  # It writes build/ and manifest.toml into the project.
  gleam:
    command: [gleam, lsp]
    install: { hint: "install Gleam, which includes the server (brew install gleam)" }
    # It builds the project and its dependencies, some of which have build tools of their own.
    runsProjectCode: true
    # gleam.ts lifts this once there is nothing to fetch.
    withheld: it would download dependencies that this project lacks. Run `gleam deps download` in the project.
    restartOn: [gleam.toml, manifest.toml]
    # After an announced change it answers null until a document is opened or edited.
    changes: open
    emptyDeleted: true
    # It publishes nothing while a file stays clean.
    timeouts: { diagnostics: 5 }
sample:
  symbol: total
  files:
    gleam.toml: |
      name = "sample"
      version = "1.0.0"
    src/price.gleam: |
      pub fn total(amount: Int) -> Int { amount }
    src/cart.gleam: |
      import price
      pub fn due() -> Int { price.total(1) }
  added:
    src/order.gleam: |
      import price
      pub fn paid() -> Int { price.total(2) }
  broken:
    src/cart.gleam: |
      pub fn due() -> Int { "one" }
