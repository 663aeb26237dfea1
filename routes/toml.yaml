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
    # For each workspace folder it downloads a catalogue of schemas, before it has read any setting.
    capabilities: { workspace: { workspaceFolders: false } }
    settings:
      # This turns off schemas, which are downloaded. It reads a notification from the top, and asks by section.
      schema: &off { enabled: false, catalogs: [] }
      evenBetterToml: { schema: *off }
sample:
  symbol: total
  files:
    cart.toml: |
      total = 1
  broken:
    cart.toml: |
      total = = 1
