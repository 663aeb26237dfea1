# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Haskell
files: { "*.hs": haskell, "*.lhs": lhaskell }
markers: [hie.yaml, cabal.project, stack.yaml, "*.cabal", package.yaml]
root: outermost
wordCharacters: "'"
libraries: { folders: [dist-newstyle, .stack-work] }
tokens: { comments: ["--", "{- -}"], quotes: ['"'] }
chain: [haskell-language-server]
servers:
  haskell-language-server:
    command: [haskell-language-server-wrapper, --lsp]
    install:
      hint: ghcup install hls
      run: [ghcup, install, hls]
    # It runs Cabal or Stack, and evaluates Template Haskell.
    runsProjectCode: true
