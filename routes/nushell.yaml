# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Nushell
files: { "*.nu": nushell }
root: repository
wordCharacters: "-"
conventions: { entryNames: [mod], sigils: "$" }
tokens: { comments: ["#"], quotes: ['"', "'"], interpolation: "(" }
chain: [nu]
servers:
  nu:
    command: [nu, --no-config-file, --lsp]
    install: { hint: "install Nushell, which includes the server" }
    # Parsing a script evaluates its constants, and can load the plugins that it names.
    runsProjectCode: true
    ready: { kind: none }
    diagnostics: push
sample:
  symbol: total
  files:
    price.nu: |
      export def total [amount: int] { $amount }
    cart.nu: |
      use price.nu *
      total 1
  added:
    order.nu: |
      use price.nu *
      total 2
  broken:
    cart.nu: |
      let due: int = "one"
