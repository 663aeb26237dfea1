# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Clojure
files: { "*.{clj,cljs,cljc,bb}": clojure }
markers: [deps.edn, project.clj, shadow-cljs.edn, bb.edn, build.boot]
wordCharacters: "-?!*+<>="
libraries: { folders: [.cpcache, .shadow-cljs] }
tokens: { comments: [";"], quotes: ['"'] }
chain: [clojure-lsp]
servers:
  clojure-lsp:
    command: [clojure-lsp]
    install:
      hint: brew install clojure-lsp/brew/clojure-lsp-native
      run: [brew, install, clojure-lsp/brew/clojure-lsp-native]
    # It runs the build tool to find the class path.
    runsProjectCode: true
    initializationOptions:
      # By default it writes its cache and the lint settings of libraries into the project.
      cache-path: ${cache}
      copy-kondo-configs?: false
      # ClojureDocs examples are downloaded.
      hover: { clojuredocs: false }
