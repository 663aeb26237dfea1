# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Vim script
files: { "*.vim": vim, "{.vimrc,_vimrc,vimrc}": vim }
root: repository
wordCharacters: "#"
chain: [vim-language-server]
servers:
  # It indexes in the background with no signal, so its first answers can be empty.
  vim-language-server:
    command: [vim-language-server, --stdio]
    install:
      hint: npm install -g vim-language-server
      run: [npm, install, -g, vim-language-server]
    # It publishes once for each text, without a version.
    diagnostics: push
sample:
  symbol: Total
  files:
    cart.vim: |
      function! Total(amount)
        return a:amount
      endfunction
      echo Total(1)
  broken:
    cart.vim: |
      function! Total(amount
