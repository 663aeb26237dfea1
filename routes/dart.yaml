# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Dart
files: { "*.dart": dart }
markers: [pubspec.yaml]
# One server analyses every package below its root.
root: outermost
wordCharacters: "$"
libraries: { folders: [.dart_tool] }
missingImports: [uri_does_not_exist]
tokens: { comments: ["//", "/* */"], quotes: ['"', "'"], interpolation: "$" }
chain: [dart]
servers:
  dart:
    command: [dart, --suppress-analytics, language-server, --protocol=lsp]
    install: { hint: "install the Dart SDK or Flutter, which include the server" }
    # It runs the analyzer plugins that analysis_options.yaml names.
    runsProjectCode: true
