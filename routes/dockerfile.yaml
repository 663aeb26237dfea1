# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Dockerfile
kind: data
files:
  "{Dockerfile,Containerfile}": dockerfile
  "{Dockerfile,Containerfile}.!(*dockerignore|md)": dockerfile
  "*.{dockerfile,Dockerfile}": dockerfile
# A name such as Dockerfile.ts belongs to the language of its extension.
priority: -1
root: repository
wordCharacters: "-"
chain: [docker-langserver]
servers:
  docker-langserver:
    command: [docker-langserver, --stdio]
    install:
      hint: npm install -g dockerfile-language-server-nodejs
      run: [npm, install, -g, dockerfile-language-server-nodejs]
    # It publishes nothing when it is sent the same text again, and starts in a third of a second.
    changes: restart
    # It publishes once for each new text, without a version.
    diagnostics: push
sample:
  symbol: WORKDIR
  files:
    Dockerfile: |
      FROM alpine
      WORKDIR /app
  broken:
    Dockerfile: |
      FROM alpine
      WORKDIRS /app
