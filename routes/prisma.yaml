# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Prisma
kind: data
files: { "*.prisma": prisma }
markers: [prisma.config.ts, package.json]
chain: [prisma-language-server]
servers:
  prisma-language-server:
    command: [prisma-language-server, --stdio]
    install:
      hint: npm install -g @prisma/language-server
      run: [npm, install, -g, "@prisma/language-server"]
    # It imports prisma.config.ts.
    runsProjectCode: true
    # This turns off Prisma's update check and usage reports.
    env: { CHECKPOINT_DISABLE: "1" }
    # It publishes once for each text, without a version.
    diagnostics: push
    settings:
      prisma: { enableDiagnostics: true }
sample:
  symbol: Total
  files:
    schema.prisma: |
      model Total {
        id Int @id
      }
  broken:
    schema.prisma: |
      model Total {
        id Missing @id
      }
