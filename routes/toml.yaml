# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: TOML
kind: data
files: { "*.toml": toml }
markers: [.taplo.toml, taplo.toml]
root: repository
wordCharacters: "-"
chain: [taplo]
servers:
  # It publishes after each stage of its check, so an empty set can be followed by errors.
  taplo:
    command: [taplo, lsp, stdio]
    install:
      hint: cargo install taplo-cli --locked --features lsp
      run: [cargo, install, taplo-cli, --locked, --features, lsp]
    withheld: >-
      it downloads a catalogue of schemas when it starts.
      The user can allow that by setting routes.toml.servers.taplo.withheld to null in HSP's config.
    settings:
      # This turns off schemas, which are downloaded.
      evenBetterToml: { schema: { enabled: false, catalogs: [] } }
sample:
  symbol: total
  files:
    cart.toml: |
      total = 1
  broken:
    cart.toml: |
      total = = 1
