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
    settings:
      # An export would write a PDF into the project.
      tinymist: { exportPdf: never }
