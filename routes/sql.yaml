# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: SQL
kind: data
files: { "*.sql": sql }
root: repository
chain: [sqls]
servers:
  # It knows tables and columns only through a database connection in its own configuration.
  sqls:
    command: [sqls]
    install:
      hint: go install github.com/sqls-server/sqls@latest
      run: [go, install, github.com/sqls-server/sqls@latest]
    # It offers completion, hover and formatting, but no checks.
    diagnostics: none
