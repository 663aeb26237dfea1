# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Svelte
files: { "*.svelte": svelte }
markers: ["svelte.config.{js,mjs,cjs,ts}", package.json]
conventions: { entryNames: [index], aliasKeyword: as, defaultExport: default, buildFolders: [dist, build, out, lib] }
related: [typescript]
wordCharacters: "$"
missingImports: ["2307"]
tokens:
  {
    comments: ["//", "/* */", "<!-- -->"],
    quotes: ['"', "'"],
    interpolation: "",
    imports: '\bimport\s[^;"''()]*?\bfrom\b',
  }
chain: [svelteserver]
servers:
  svelteserver:
    command: [svelteserver, --stdio]
    install:
      hint: npm install -g svelte-language-server
      run: [npm, install, -g, svelte-language-server]
    # It imports svelte.config.js and the project's own Svelte. Told not to, it misreads the syntax of other releases.
    runsProjectCode: true
    # It takes any opened file for Svelte.
    relatedText: $/onDidChangeTsOrJsFile
sample:
  symbol: total
  files:
    package.json: |
      {}
    tsconfig.json: |
      { "compilerOptions": { "target": "es2022", "module": "preserve", "lib": ["es2022"], "types": [] } }
    Price.svelte: |
      <script context="module" lang="ts">
      export function total(amount: number) { return amount; }
      </script>
    Cart.svelte: |
      <script lang="ts">
      import { total } from "./Price.svelte";
      </script>
      <p>{total(1)}</p>
  added:
    Order.svelte: |
      <script lang="ts">
      import { total } from "./Price.svelte";
      </script>
      <p>{total(2)}</p>
  broken:
    Cart.svelte: |
      <script lang="ts">
      const due: number = "one";
      </script>
      <p>{due}</p>
