# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Typst
kind: data
files: { "*.typ": typst }
markers: [typst.toml]
wordCharacters: "-"
chain: [tinymist]
servers:
  tinymist:
    command: [tinymist, lsp]
    install: { hint: "install tinymist with your package manager (brew install tinymist) or from its releases" }
    # It compiles documents, which runs their scripts and WebAssembly plugins.
    runsProjectCode: true
    withheld: >-
      it downloads the packages that a document imports.
      The user can allow that by setting routes.typst.servers.tinymist.withheld to null in HSP's config.
    settings:
      # An export would write a PDF into the project.
      tinymist: { exportPdf: never }
