# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Vue
files: { "*.vue": vue }
markers: [package.json]
related: [typescript]
wordCharacters: "$"
missingImports: ["2307"]
chain: [vue-language-server]
servers:
  vue-language-server:
    command: [vue-language-server, --stdio]
    # Version 3 needs a client that relays its requests to tsserver, and the last releases of 2 need git to install.
    install:
      hint: npm install -g @vue/language-server@2.2.8
      run: [npm, install, -g, "@vue/language-server@2.2.8"]
    # It runs the project's own copy of TypeScript and its Vue compiler plugins.
    runsProjectCode: true
    # It answers pulls without advertising them, and the first set that it pushes for a text holds stale errors.
    diagnostics: pull
    initializationOptions:
      # In hybrid mode it leaves scripts to another server.
      vue: { hybridMode: false }
      # It has no TypeScript of its own, and needs one with the JavaScript API (before version 7).
      typescript: { tsdk: "${root}/node_modules/typescript/lib" }
