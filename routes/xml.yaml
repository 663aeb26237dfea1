# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: XML
kind: data
files: { "*.{xml,xsd}": xml, "*.{xsl,xslt}": xsl }
root: repository
wordCharacters: "-"
chain: [lemminx]
servers:
  lemminx:
    command: [lemminx]
    install: { hint: "put the LemMinX program from the releases of vscode-xml on PATH as lemminx" }
    settings: &settings # By default it downloads the schemas and DTDs that a file names.
      xml: { downloadExternalResources: { enabled: false }, server: { workDir: "${cache}" } }
    initializationOptions: { settings: *settings }
