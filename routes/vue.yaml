# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Vue
files: { "*.vue": vue }
markers: [package.json]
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
chain: [vue-language-server]
servers:
  vue-language-server:
    command: [vue-language-server, --stdio]
    # Version 3 needs a client that relays its requests to tsserver, and the last releases of 2 need git to install.
    install:
      hint: npm install -g @vue/language-server@2.2.8 typescript@5
      run: [npm, install, -g, "@vue/language-server@2.2.8", typescript@5]
    # It runs the Vue compiler plugins that the project's tsconfig.json names.
    runsProjectCode: true
    needs: { typescript: node_modules/typescript/lib/typescript.js }
    # It answers pulls without advertising them, and the first set that it pushes for a text holds stale errors.
    diagnostics: pull
    relatedText: open
    initializationOptions:
      # In hybrid mode it leaves scripts to another server.
      vue: { hybridMode: false }
      # It has no TypeScript of its own, and needs one with the JavaScript API (before version 7).
      typescript: { tsdk: "${typescript}" }
sample:
  symbol: total
  files:
    package.json: |
      {}
    tsconfig.json: |
      { "compilerOptions": { "target": "es2022", "module": "preserve", "lib": ["es2022"], "types": [] } }
    Price.vue: |
      <script lang="ts">
      export function total(amount: number) { return amount; }
      export default {};
      </script>
    Cart.vue: |
      <script lang="ts">
      import { total } from "./Price.vue";
      export default { due: total(1) };
      </script>
  added:
    Order.vue: |
      <script lang="ts">
      import { total } from "./Price.vue";
      export default { due: total(2) };
      </script>
  broken:
    Cart.vue: |
      <script lang="ts">
      const due: number = "one";
      export default { due };
      </script>
