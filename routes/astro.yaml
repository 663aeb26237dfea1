# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Astro
files: { "*.astro": astro }
markers: ["astro.config.{js,mjs,ts,mts}", package.json]
related: [typescript]
wordCharacters: "$"
missingImports: ["2307"]
chain: [astro-ls]
servers:
  astro-ls:
    command: [astro-ls, --stdio]
    install:
      hint: npm install -g @astrojs/language-server
      run: [npm, install, -g, "@astrojs/language-server"]
    # It runs the project's own copy of TypeScript.
    runsProjectCode: true
    # It answers pulls without advertising them, and the first set that it pushes for a text holds stale errors.
    diagnostics: pull
    initializationOptions:
      # It does not start without a TypeScript that has the JavaScript API (before version 7).
      typescript: { tsdk: "${root}/node_modules/typescript/lib" }
