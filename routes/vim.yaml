# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Vim script
files: { "*.vim": vim, "{.vimrc,_vimrc,vimrc}": vim }
root: repository
wordCharacters: "#"
chain: [vim-language-server]
servers:
  vim-language-server:
    command: [vim-language-server, --stdio]
    install:
      hint: npm install -g vim-language-server
      run: [npm, install, -g, vim-language-server]
    caveat: vim-language-server reads files in the background and does not say when it has finished; ask again to compare
    timeouts: { diagnostics: 5 }
