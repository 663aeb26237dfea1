# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Deno
files:
  "*.{ts,mts,cts}": typescript
  "*.tsx": typescriptreact
  "*.{js,mjs,cjs}": javascript
  "*.jsx": javascriptreact
markers: [deno.json, deno.jsonc]
conventions:
  entryNames: [index, mod]
  aliasKeyword: as
  defaultExport: default
  buildFolders: [dist, build, out, lib]
  declares: '^(?:export +(?:default +)?)?(?:(?:declare|abstract|async) +)*(?:function[ *]+|(?:class|interface|type|(?:const +)?enum|namespace|const|let|var) +)([\p{L}_$][\p{L}\p{N}_$]*)|^(?:module\.)?exports\.([\w$]+) *='
  public: "^export "
  # Servers call a type alias a class, and an arrow function a variable.
  labels:
    type: '(?<=\btype\s+)'
    function: '[^\s:=]+\s*(?::(?:[^=;]|=>)+)?=\s*(?:async\b\s*)?(?:function\b|(?:<[^(]*>\s*)?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*(?::[^=;]+)?=>|[\w$]+\s*=>)'
  # A JSX tag, unless it is an HTML element's.
  bareCall: '(?<=(?<![\w$\])])<([\w$]+\.)*)[A-Z][\w$]*(?![\w$.])'
# Below a Deno configuration these files are Deno's; elsewhere they are the typescript route's.
needsMarker: true
priority: 10
root: outermost
wordCharacters: "$#"
missingImports: [no-local, no-cache, not-installed-npm, not-installed-jsr]
tests:
  files: ["**/*[._]test.*", "**/*.{spec,test-d}.*", "**/test.*"]
  support: ["**/{test,tests,__tests__}/**"]
  opaque: '\bDeno\.Command\b|\bimport\(\s*[\w$]'
  setup: ["{vitest,vite}.{config,workspace}.*", "*.setup.*"]
  # A package that is published for Deno may be tested with Node.
  runners:
    - { when: { file: "vitest.{config,workspace}.*" }, command: "npx vitest run ${paths}" }
    - { when: { file: package.json, contains: '"vitest\b' }, command: "npx vitest run ${paths}" }
    - { when: { file: "deno.{json,jsonc}" }, command: "deno test ${paths}" }
grammar:
  name: typescript
  byLanguage: { typescriptreact: tsx, javascript: javascript, javascriptreact: javascript }
  imports: [import_statement, export_clause, object_pattern]
chain: [deno]
servers:
  deno:
    command: [deno, lsp]
    install:
      hint: npm install -g deno
      run: [npm, install, -g, deno]
    # It runs the lint plugins that deno.json names.
    runsProjectCode: true
    env: { DENO_NO_UPDATE_CHECK: "1" }
    # It registers this some time after its start, once it has read its configuration.
    ready: { kind: log, pattern: '^client/registerCapability .*"workspace/willRenameFiles"' }
    # It ignores announced changes to sources, and keeps a deleted file in its index.
    emptyDeleted: true
    initializationOptions: &options
      enable: true
      # These would download dependencies and query registries.
      cacheOnSave: false
      suggest: { imports: { autoDiscover: false, hosts: {} } }
    settings: { deno: *options }
sample:
  symbol: total
  files:
    deno.json: |
      {}
    price.ts: |
      export function total(amount: number) { return amount; }
    cart.ts: |
      import { total } from "./price.ts";
      export const due = total(1);
  added:
    order.ts: |
      import * as price from "./price.ts";
      export const paid = price.total(2);
  broken:
    cart.ts: |
      export const due: number = "one";
