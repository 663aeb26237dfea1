# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: JSON
kind: data
files:
  # These allow comments despite their extension.
  "{tsconfig,jsconfig}*.json": jsonc
  "{devcontainer,.devcontainer,.eslintrc,deno}.json": jsonc
  ".vscode/*.json": jsonc
  "*.jsonc": jsonc
  "*.json": json
root: repository
wordCharacters: "-$"
chain: [vscode-json-language-server]
servers:
  vscode-json-language-server:
    command: [vscode-json-language-server, --stdio]
    install:
      hint: npm install -g vscode-langservers-extracted
      run: [npm, install, -g, vscode-langservers-extracted]
    initializationOptions:
      provideFormatter: true
      # It then downloads no schemas, and reports a remote $schema as one that it cannot load.
      handledSchemaProtocols: [file]
    advice:
      "^Unable to load schema from 'http": its schema was not applied, since HSP downloads none. Name a local copy in $schema.
    settings:
      # Any settings that leave this out turn validation off.
      json: { validate: { enable: true } }
checkers:
  json-syntax:
    command: [node]
    bundled: ["${here}/checkers/json.cjs"]
    stdinArgs: ["${language}"]
    pattern: '^(?<line>\d+):(?<column>\d+): (?<message>.+)$'
    exitCodes: [0]
    checks: syntax
sample:
  symbol: total
  files:
    cart.json: |
      { "total": 1 }
  broken:
    cart.json: |
      { "total": }
