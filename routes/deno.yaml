# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Deno
files:
  "*.{ts,mts,cts}": typescript
  "*.tsx": typescriptreact
  "*.{js,mjs,cjs}": javascript
  "*.jsx": javascriptreact
markers: [deno.json, deno.jsonc]
# Below a Deno configuration these files are Deno's; elsewhere they are the typescript route's.
needsMarker: true
priority: 10
root: outermost
wordCharacters: "$#"
missingImports: [no-local]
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
    # It ignores announced changes to sources, and keeps a deleted file in its index.
    emptyDeleted: true
    initializationOptions: &options
      enable: true
      # These would download dependencies and query registries.
      cacheOnSave: false
      suggest: { imports: { autoDiscover: false, hosts: {} } }
    settings: { deno: *options }
