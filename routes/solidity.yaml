# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Solidity
files: { "*.sol": solidity }
markers: [foundry.toml, "hardhat.config.{js,cjs,ts}", truffle-config.js, remappings.txt, ape-config.yaml]
root: outermost
wordCharacters: "$"
tokens: { comments: ["//", "/* */"], quotes: ['"', "'"] }
chain: [solidity-language-server]
servers:
  solidity-language-server:
    command: [nomicfoundation-solidity-language-server, --stdio]
    install:
      hint: npm install -g @nomicfoundation/solidity-language-server
      run: [npm, install, -g, "@nomicfoundation/solidity-language-server"]
    # It runs the project's Hardhat configuration.
    runsProjectCode: true
    withheld: >-
      it downloads compilers and the list of their versions.
      The user can allow that by setting routes.solidity.servers.solidity-language-server.withheld to null in HSP's config.
    initializationOptions: { telemetryEnabled: false }
