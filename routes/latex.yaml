# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: LaTeX
kind: data
files: { "*.{tex,sty}": latex, "*.bib": bibtex }
markers: [.texlabroot, texlabroot, .latexmkrc, latexmkrc, Tectonic.toml]
chain: [texlab]
servers:
  texlab:
    command: [texlab]
    install: { hint: "install texlab with your package manager (brew install texlab) or from its releases" }
    # It runs latexmk to read a latexmkrc, which is a Perl script.
    runsProjectCode: true
