# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Go
files: { "*.go": go }
markers: [go.work, go.mod]
root: outermost
commands:
  build: [go build, go vet]
  test: [go test]
missingImports: [BrokenImport]
grammar: { name: go }
chain: [gopls]
servers:
  gopls:
    command: [gopls]
    versionArgs: [version]
    install:
      hint: go install golang.org/x/tools/gopls@latest
      run: [go, install, golang.org/x/tools/gopls@latest]
    keyEnv: [GOFLAGS, GOOS, GOARCH, GOWORK, GOROOT]
    ready: { kind: none }
    # A new package stays invisible until a request has type-checked one of its files.
    changes: open
    barrier: textDocument/diagnostic
    # It answers pulls without advertising them.
    diagnostics: pull
    settings:
      gopls: { linksInHover: false }
