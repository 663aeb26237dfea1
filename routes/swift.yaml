# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Swift
files: { "*.swift": swift }
markers: [buildServer.json, Package.swift, "*.xcodeproj", "*.xcworkspace"]
tokens: { comments: ["//", "/* */"], quotes: ['"'], interpolation: '\(' }
chain: [sourcekit-lsp]
servers:
  sourcekit-lsp:
    command: [sourcekit-lsp]
    install: { hint: "install Xcode or a Swift toolchain, which include the server" }
    # It evaluates Package.swift and runs build plugins and macros.
    runsProjectCode: true
    keyEnv: [DEVELOPER_DIR, SOURCEKIT_TOOLCHAIN_PATH]
