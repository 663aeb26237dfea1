# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Svelte
files: { "*.svelte": svelte }
markers: ["svelte.config.{js,mjs,cjs,ts}", package.json]
related: [typescript]
wordCharacters: "$"
missingImports: ["2307"]
chain: [svelteserver]
servers:
  svelteserver:
    command: [svelteserver, --stdio]
    install:
      hint: npm install -g svelte-language-server
      run: [npm, install, -g, svelte-language-server]
    # It imports svelte.config.js and runs its preprocessors.
    runsProjectCode: true
