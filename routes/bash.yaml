# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Bash
files:
  {
    "*.{sh,bash}": shellscript,
    ".{bashrc,bash_profile,bash_aliases}": shellscript,
    "#!bash": shellscript,
    "#!sh": shellscript,
    "#!dash": shellscript,
  }
root: repository
conventions: { sigils: $ }
grammar:
  name: bash
chain: [bash-language-server]
servers:
  # Its diagnostics come from ShellCheck. Without that program it publishes an empty set for a broken script.
  bash-language-server:
    command: [bash-language-server, start]
    install:
      hint: npm install -g bash-language-server, and ShellCheck for diagnostics
      run: [npm, install, -g, bash-language-server]
    # Until this line it answers with empty lists.
    ready: { kind: log, pattern: "BackgroundAnalysis: Completed" }
    # It ignores announced changes, and keeps a deleted file in its index.
    emptyDeleted: true
    settings:
      # By default it reads only 500 files.
      bashIde: { backgroundAnalysisMaxFiles: 10000 }
checkers:
  shellcheck:
    command: [shellcheck, --format=gcc]
    args: ["${files}"]
    stdinArgs: ["-"]
    install: { hint: "install ShellCheck with your package manager (apt install shellcheck, brew install shellcheck)" }
    pattern: '^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<severity>\w+): (?<message>.+?) \[(?<code>SC\d+)\]$'
    checks: everything
sample:
  symbol: total
  files:
    price.sh: |
      #!/bin/bash
      total() { echo "$1"; }
    cart.sh: |
      #!/bin/bash
      source ./price.sh
      total 1
  added:
    order.sh: |
      #!/bin/bash
      source ./price.sh
      total 2
  broken:
    cart.sh: |
      #!/bin/bash
      if true; then
