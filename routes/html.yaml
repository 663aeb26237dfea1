# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: HTML
kind: data
files: { "*.{html,htm}": html }
root: repository
wordCharacters: "-"
chain: [vscode-html-language-server]
servers:
  # It checks embedded styles and scripts, but not the markup.
  vscode-html-language-server:
    command: [vscode-html-language-server, --stdio]
    install:
      hint: npm install -g vscode-langservers-extracted
      run: [npm, install, -g, vscode-langservers-extracted]
    initializationOptions: { provideFormatter: true }
    # Without these sections its checks throw, and it reports the file as clean.
    settings: { css: {}, html: {}, javascript: {}, js/ts: { implicitProjectConfig: {} } }
sample:
  symbol: total
  files:
    cart.html: |
      <div id="total"></div>
  broken:
    cart.html: |
      <style>p { color: ; }</style>
