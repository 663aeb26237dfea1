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
  "#!node": javascript
  "#!nodejs": javascript
markers: [tsconfig.json, jsconfig.json, package.json]
conventions:
  entryNames: [index]
  aliasKeyword: as
  defaultExport: default
  buildFolders: [dist, build, out, lib]
  declares: '^(?:export +(?:default +)?)?(?:(?:declare|abstract|async) +)*(?:function[ *]+|(?:class|interface|type|(?:const +)?enum|namespace|const|let|var) +)([\p{L}_$][\p{L}\p{N}_$]*)|^(?:module\.)?exports\.([\w$]+) *='
  public: '^(export |(module\.)?exports\.)'
  # Servers call a type alias a class, and an arrow function a variable.
  labels:
    type: '(?<=\btype\s+)'
    function: '[^\s:=]+\s*(?::(?:[^=;]|=>)+)?=\s*(?:async\b\s*)?(?:function\b|(?:<[^(]*>\s*)?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*(?::[^=;]+)?=>|[\w$]+\s*=>)'
  # A JSX tag, unless it is an HTML element's.
  bareCall: '(?<=(?<![\w$\])])<([\w$]+\.)*)[A-Z][\w$]*(?![\w$.])'
# One server loads any number of projects, and only then sees references between them.
root: repository
wordCharacters: "$#"
libraries: { folders: [node_modules] }
buildOutput: "^//# sourceMappingURL="
localBins: [node_modules/.bin]
commands:
  build: [tsc, npx tsc, npm run build, pnpm build, pnpm run build, yarn build, bun run build]
  test: [npm test, npm run test, pnpm test, yarn test, bun test, vitest, npx vitest, jest, npx jest, node --test]
# A module, its types, the JSX runtime, or the globals of Node and of a test runner.
missingImports: ["2307", "2882", "7016", "2875", "2580", "2591", "2582", "2593"]
# What has become `any`, and the namespaces of libraries.
followsMissingImports: ["7026", "7006", "7031", "7053", "2347", "18046", "2503"]
tests:
  files: ["**/*.{test,spec,test-d}.*", "**/*_test.*", "**/test.*"]
  support: ["**/{test,tests,spec,__tests__,__mocks__,e2e}/**"]
  contains: '^\s*(describe|it|test|suite)(\.\w+)*\('
  setup: ["{vitest,vite,jest,babel,playwright}.{config,workspace}.*", "*.setup.*", "setupTests.*", ".mocharc.*"]
  opaque: '\b(child_process|execa|worker_threads|@playwright/test)\b|\b(import|require)\(\s*[\w$]'
  runners:
    - { for: "@playwright/test", when: { file: package.json }, command: "npx playwright test ${paths}" }
    - { for: "node:test", when: { file: package.json }, command: "node --test ${files}" }
    - { for: "bun:test", when: { file: package.json }, command: "bun test ${paths}" }
    - { when: { file: "vitest.{config,workspace}.*" }, command: "npx vitest run ${paths}" }
    - { when: { file: package.json, contains: '"vitest\b' }, command: "npx vitest run ${paths}" }
    - { when: { file: "jest.config.*" }, command: "npx jest ${paths}" }
    - { when: { file: package.json, contains: '"jest[" ]' }, command: "npx jest ${paths}" }
    - { when: { file: package.json, contains: '"test":\s*"' }, command: "npm test -- ${files}" }
    - { command: "node --test ${files}" }
grammar:
  name: typescript
  lineComment: //
  byLanguage: { typescriptreact: tsx, javascript: javascript, javascriptreact: javascript }
  imports: [import_statement, export_clause, object_pattern]
chain: [tsc, typescript-language-server]
linters: [biome, eslint]
servers:
  tsc:
    command: [tsc, --lsp, --stdio]
    anyWorkingFolder: true
    # The native program comes first: the script only starts it, at the cost of a Node process.
    bundled: ["@typescript/typescript-${platform}-${arch}/lib/tsc", typescript/lib/tsc.js]
    install: { hint: it ships with HSP; reinstall HSP to restore it }
    # Warnings and errors only. By default it logs ten lines for each file that is opened.
    initializationOptions: { logVerbosity: 4 }
    # It holds all of a program's files anyway, and a check of the importers should not close those that are being edited.
    maxOpenFiles: 500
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
      js/ts:
        tsserver: { automaticTypeAcquisition: { enabled: false } }
        # Under `noUnusedLocals` and the like the compiler fails, where the server would only warn.
        reportStyleChecksAsWarnings: false
        # It has no setting that names a project's config, so typescript.ts shows it a file of this name that does.
        customConfigFileName: tsconfig.hsp.json
    # That setting takes effect with the first request. A file that was opened earlier crashes the server when it is closed.
    firstRequest: { method: workspace/symbol, params: { query: "" } }
  typescript-language-server:
    command: [typescript-language-server, --stdio]
    install:
      hint: npm install -g typescript-language-server typescript@5
      run: [npm, install, -g, typescript-language-server, typescript@5]
    # Left to itself it runs the project's own copy of TypeScript, trusted or not.
    needs: { typescript: node_modules/typescript/lib/tsserver.js }
    ready: { kind: none }
    changes: open
    restartOn: *installs
    initializationOptions:
      disableAutomaticTypingAcquisition: true
      tsserver:
        path: ${typescript}/tsserver.js
        # The syntax server answers from the open file alone while the project loads.
        useSyntaxServer: never
        # Its own watcher takes a second to see a new file.
        useClientFileWatcher: true
checkers:
  # Its language server can publish an empty set before it has read the project, and gives no sign of that.
  biome:
    command: [biome, lint, --reporter=github, --max-diagnostics=none, --no-errors-on-unmatched, --colors=off]
    args: ["${files}"]
    cwd: nearest
    install: { hint: npm install --save-dev @biomejs/biome }
    when: [{ file: biome.json }, { file: biome.jsonc }]
    pattern: '^::(?<severity>\w+) title=(?<code>[^,]+),file=(?<file>.+),line=(?<line>\d+),endLine=\d+,col=(?<column>\d+),endColumn=\d+::(?<message>.+)$'
    checks: lint
  eslint:
    command: [eslint, --format=stylish, --no-color]
    args: ["${files}"]
    stdinArgs: [--stdin, "--stdin-filename=${file}"]
    cwd: nearest
    install: { hint: npm install --save-dev eslint }
    when: [{ file: "eslint.config.*" }, { file: ".eslintrc*" }, { file: package.json, contains: '"eslintConfig"' }]
    # Its configuration is a script.
    needsTrust: true
    # A warning on line 0 only says that the file is ignored.
    pattern: '^(?<file>(?:/|[A-Za-z]:\\).+)$|^\s+(?<line>[1-9]\d*|0(?=:0\s+error)):(?<column>\d+)\s+(?<severity>error|warning)\s+(?<message>.+?)(?:\s{2,}(?<code>\S+))?$'
    checks: lint
  tsc-check:
    command: [tsc, --noEmit, --pretty, "false", --incremental, --tsBuildInfoFile, "${cache}/tsbuildinfo", --listFiles]
    args: []
    cwd: nearest
    install: { hint: npm install --save-dev typescript }
    when: [{ file: tsconfig.json }]
    pattern: '^(?<file>\S.*?)\((?<line>\d+),(?<column>\d+)\): (?<severity>error|warning) TS(?<code>\d+): (?<message>.+)$|^(?<seen>(?:/|[A-Za-z]:/).+)$'
    exitCodes: [0, 1, 2]
    checks: everything
  script-syntax:
    command: [node]
    bundled: ["${here}/checkers/script.cjs"]
    stdinArgs: ["${language}", "${file}"]
    pattern: '^(?<line>\d+):(?<column>\d+): (?<message>.+)$'
    exitCodes: [0]
    checks: syntax
    unless: [tsc-check]
sample:
  symbol: total
  files:
    tsconfig.json: |
      { "compilerOptions": { "strict": true } }
    price.ts: |
      export function total(amount: number) { return amount; }
    cart.ts: |
      import { total } from "./price";
      export const due = total(1);
  added:
    order.ts: |
      import * as price from "./price";
      export const paid = price.total(2);
  broken:
    cart.ts: |
      export const due: number = "one";
