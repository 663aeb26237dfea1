# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: TypeScript and JavaScript
files:
  "*.ts": typescript
  "*.mts": typescript
  "*.cts": typescript
  "*.tsx": typescriptreact
  "*.js": javascript
  "*.mjs": javascript
  "*.cjs": javascript
  "*.jsx": javascriptreact
markers: [tsconfig.json, jsconfig.json, package.json]
# One server loads any number of projects, and only then sees references between them.
root: repository
wordCharacters: "$#"
libraries: { folders: [node_modules] }
buildOutput: "^//# sourceMappingURL="
localBins: [node_modules/.bin]
commands:
  build: [tsc, npx tsc, npm run build, pnpm build, pnpm run build, yarn build, bun run build]
  test: [npm test, npm run test, pnpm test, yarn test, bun test, vitest, npx vitest, jest, npx jest, node --test]
missingImports: ["2307", "2591"]
grammar:
  name: typescript
  byLanguage: { typescriptreact: tsx, javascript: javascript, javascriptreact: javascript }
  imports: [import_statement, export_clause, object_pattern]
chain: [tsc, typescript-language-server]
servers:
  tsc:
    command: [tsc, --lsp, --stdio]
    # The native program comes first: the script only starts it, at the cost of a Node process.
    bundled: ["@typescript/typescript-${platform}-${arch}/lib/tsc", typescript/lib/tsc.js]
    install: { hint: it ships with HSP; reinstall HSP to restore it }
    ready: { kind: none }
    changes: notify
    diagnostics: pull
    restartOn:
      &installs [
        node_modules/.package-lock.json,
        node_modules/.modules.yaml,
        node_modules/.yarn-integrity,
        node_modules,
      ]
    settings:
      # Type acquisition downloads packages unasked.
      typescript: { disableAutomaticTypeAcquisition: true }
      js/ts: { tsserver: { automaticTypeAcquisition: { enabled: false } } }
  typescript-language-server:
    command: [typescript-language-server, --stdio]
    install:
      hint: npm install -g typescript-language-server typescript@5
      run: [npm, install, -g, typescript-language-server, typescript@5]
    # It runs the project's own copy of TypeScript.
    runsProjectCode: true
    ready: { kind: none }
    changes: open
    restartOn: *installs
    initializationOptions:
      disableAutomaticTypingAcquisition: true
      tsserver:
        # The syntax server answers from the open file alone while the project loads.
        useSyntaxServer: never
        # Its own watcher takes a second to see a new file.
        useClientFileWatcher: true
