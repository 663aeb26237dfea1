# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: YAML
kind: data
files: { "*.{yaml,yml}": yaml }
root: repository
wordCharacters: "-"
chain: [yaml-language-server]
servers:
  yaml-language-server:
    command: [yaml-language-server, --stdio]
    install:
      hint: npm install -g yaml-language-server
      run: [npm, install, -g, yaml-language-server]
    # It merges texts that come within a fifth of a second into one publish, which then cannot be told from an old one.
    changes: restart
    # It publishes once for each text, without a version.
    diagnostics: push
    # It then asks HSP for the remote schemas that a file names, instead of downloading them.
    notifications: [yaml/registerContentRequest]
    advice:
      "^Unable to load schema from 'http": its schema was not applied, since HSP downloads none. Name a local copy in $schema.
    settings:
      # By default it downloads catalogues of schemas.
      yaml: { schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } }
sample:
  symbol: total
  files:
    cart.yaml: |
      total: 1
  broken:
    cart.yaml: |
      total: [1
