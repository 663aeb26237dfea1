# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Go
files: { "*.go": go }
markers: [go.work, go.mod]
conventions:
  declares: '^(?:func|type|var|const) +([\p{L}_][\p{L}\p{N}_]*)|^\t(\p{Lu}\w*) +(?:[\w.]+ +)?= '
  public: '^(func( *\([^)]*\))? |type |var |const )?\p{Lu}'
  main: '^func main\(\)'
  labels: { type: "(?<=^type +)" }
root: outermost
commands:
  build: [go build, go vet]
  test: [go test]
missingImports: [BrokenImport]
tests:
  files: ["**/*_test.go"]
  support: ["**/testdata/**"]
  opaque: '\bexec\.Command'
  runners: [{ when: { file: go.mod }, command: "go test ${folders}", all: go test ./... }]
grammar:
  name: go
  lineComment: //
chain: [gopls]
servers:
  gopls:
    command: [gopls]
    anyWorkingFolder: true
    versionArgs: [version]
    install:
      hint: go install golang.org/x/tools/gopls@latest
      run: [go, install, golang.org/x/tools/gopls@latest]
    # Nothing is downloaded unasked: private modules and checksums would bypass GOPROXY.
    env: &offline { GOPROXY: "off", GONOPROXY: none, GONOSUMDB: "*", GOTOOLCHAIN: local }
    # Cgo runs the C compiler and pkg-config with flags that the project chooses. With no such programs its files still
    # load, whereas turning cgo off would make their names undefined.
    untrusted: { env: { CC: hsp-untrusted, CXX: hsp-untrusted, PKG_CONFIG: hsp-untrusted } }
    loadFailure: requires go >= |Error loading workspace folders|errors parsing \S*go\.(mod|work)
    advice:
      no views|no package metadata: >-
        Go loaded no package with this file. It may be for another platform, or need a toolchain or modules, which HSP
        does not download. Run `go mod download` and `go vet` in its folder.
      failure to perform cgo processing: cgo did not run, so names from C are unknown. It needs a C compiler, and `hsp trust`.
    keyEnv: [GOFLAGS, GOOS, GOARCH, GOWORK, GOROOT, GOPATH]
    ready: { kind: none }
    workspaceFolders: true
    # A new package stays invisible until a request has type-checked one of its files.
    changes: open
    barrier: textDocument/diagnostic
    # It answers pulls without advertising them.
    diagnostics: pull
    settings:
      gopls: { linksInHover: false }
checkers:
  go-vet:
    command: [go, vet, ./...]
    args: []
    cwd: nearest
    when: [{ file: go.mod }]
    install: { hint: install Go with your package manager }
    env: *offline
    # It builds the packages, with cgo.
    runsProjectCode: true
    pattern: '^(?:vet: )?(?<file>\S.*?\.go):(?<line>\d+):(?<column>\d+): (?<message>.+)$'
    # It says nothing of a file that build tags leave out.
    checks: project
    timeout: 180
sample:
  symbol: Total
  files:
    go.mod: |
      module sample

      go 1.21
    price.go: |
      package sample

      func Total(amount int) int { return amount }
    cart.go: |
      package sample

      var Due = Total(1)
  added:
    order.go: |
      package sample

      var Paid = Total(2)
  broken:
    cart.go: |
      package sample

      var Due int = "one"
