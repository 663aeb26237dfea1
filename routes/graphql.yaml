# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: GraphQL
kind: data
files: { "*.{graphql,graphqls,gql}": graphql }
markers: [".graphqlrc*", "graphql.config.*"]
chain: [graphql-lsp]
servers:
  graphql-lsp:
    command: [graphql-lsp, server, --method, stream]
    install:
      hint: npm install -g graphql-language-service-cli
      run: [npm, install, -g, graphql-language-service-cli]
    # Its configuration can be a script.
    runsProjectCode: true
    # graphql.ts lifts this where the configuration names no URL.
    withheld: >-
      it would download the schema that the GraphQL configuration names.
      The user can allow that by setting routes.graphql.servers.graphql-lsp.withheld to null in HSP's config.
    # It finds the schema only through a GraphQL configuration.
    when: [{ file: ".graphqlrc*" }, { file: "graphql.config.*" }, { file: package.json, contains: '"graphql": {' }]
    # Until this line it answers with empty lists.
    ready: { kind: log, pattern: caches initialized }
    # It publishes once for each text, without a version.
    diagnostics: push
sample:
  symbol: Total
  files:
    .graphqlrc.yml: |
      schema: schema.graphql
      documents: cart.graphql
    cart.graphql: |
      query Total { due }
    schema.graphql: |
      type Query { due: Int }
  broken:
    cart.graphql: |
      query Total { missing }
