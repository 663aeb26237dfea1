# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Markdown
kind: data
files: { "*.{md,markdown}": markdown }
markers: [.marksman.toml]
root: repository
wordCharacters: "-"
chain: [marksman]
servers:
  marksman:
    command: [marksman, server]
    install: { hint: "install marksman with your package manager (brew install marksman) or from its releases" }
    # It keeps a deleted file in its index.
    emptyDeleted: true
    # It publishes nothing while a file stays clean.
    timeouts: { diagnostics: 3 }
sample:
  symbol: Total
  files:
    .marksman.toml: |
      [core]
    cart.md: |
      # Total
  broken:
    cart.md: |
      [[nowhere]]
