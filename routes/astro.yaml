# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Astro
files: { "*.astro": astro }
markers: ["astro.config.{js,mjs,ts,mts}", package.json]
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
chain: [astro-ls]
servers:
  astro-ls:
    command: [astro-ls, --stdio]
    install:
      hint: npm install -g @astrojs/language-server typescript@5
      run: [npm, install, -g, "@astrojs/language-server", typescript@5]
    # It runs the project's own Prettier and framework integrations.
    runsProjectCode: true
    needs: { typescript: node_modules/typescript/lib/typescript.js }
    # It answers pulls without advertising them, and the first set that it pushes for a text holds stale errors.
    diagnostics: pull
    relatedText: open
    initializationOptions:
      # It does not start without a TypeScript that has the JavaScript API (before version 7).
      typescript: { tsdk: "${typescript}" }
sample:
  symbol: total
  files:
    package.json: |
      {}
    tsconfig.json: |
      { "compilerOptions": { "target": "es2022", "module": "preserve", "lib": ["es2022"], "types": [] } }
    price.astro: |
      ---
      export function total(amount: number) { return amount; }
      ---
    cart.astro: |
      ---
      import { total } from "./price.astro";
      ---
      {total(1)}
  added:
    order.astro: |
      ---
      import { total } from "./price.astro";
      ---
      {total(2)}
  broken:
    cart.astro: |
      ---
      const due: number = "one";
      ---
      {due}
