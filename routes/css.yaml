# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: CSS, SCSS and Less
kind: data
files: { "*.css": css, "*.scss": scss, "*.less": less }
root: repository
wordCharacters: "-"
grammar:
  name: css
  looseFor: [scss, less]
chain: [vscode-css-language-server]
servers:
  # Its references and renames cover one file.
  vscode-css-language-server:
    command: [vscode-css-language-server, --stdio]
    install:
      hint: npm install -g vscode-langservers-extracted
      run: [npm, install, -g, vscode-langservers-extracted]
    initializationOptions: { provideFormatter: true }
    # Without these sections its checks throw, and it reports the file as clean.
    settings: { css: {}, scss: {}, less: {} }
sample:
  symbol: total
  files:
    cart.css: |
      .total { color: red; }
  broken:
    cart.css: |
      .total { color: ; }
