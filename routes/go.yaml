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
grammar:
  name: go
  lineComment: //
  declarations:
    function_declaration: function
    method_declaration: method
    method_elem: method
    type_spec: class
    type_alias: class
    field_declaration: field
    const_spec: constant
    var_spec: variable
    short_var_declaration: variable
    range_clause: variable
    parameter_declaration: parameter
    variadic_parameter_declaration: parameter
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
checkers:
  go-vet:
    command: [go, vet, ./...]
    args: []
    cwd: nearest
    when: [{ file: go.mod }]
    install: { hint: install Go with your package manager }
    # Nothing is downloaded unasked.
    env: { GOPROXY: "off", GOTOOLCHAIN: local }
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
