# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: OCaml
files: { "*.ml": ocaml, "*.mli": ocaml.interface }
markers: [dune-workspace, dune-project, "*.opam", esy.json]
root: outermost
wordCharacters: "'"
libraries: { folders: [_build, _opam] }
tokens: { comments: ["(* *)"], quotes: ['"'] }
chain: [ocamllsp]
servers:
  # It knows other modules from the last dune build.
  ocamllsp:
    command: [ocamllsp]
    install:
      hint: opam install ocaml-lsp-server, in the project's switch
      run: [opam, install, --yes, ocaml-lsp-server]
    # It runs dune and the project's preprocessors.
    runsProjectCode: true
    keyEnv: [OPAM_SWITCH_PREFIX]
