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
grammar:
  name: dart
  lineComment: //
  imports: [import_or_export]
chain: [dart]
servers:
  dart:
    command: [dart, --suppress-analytics, language-server, --protocol=lsp]
    install: { hint: "install the Dart SDK or Flutter, which include the server" }
    # It runs the analyzer plugins that analysis_options.yaml names.
    runsProjectCode: true
    # It watches the disk itself, and shows an error when it is told of a change.
    changes: open-only
    emptyDeleted: true
    restartOn: ["**/{pubspec,analysis_options}.yaml"]
    # It publishes nothing while a file stays clean, and has published its errors by the time that it has its outline.
    diagnostics: barrier
sample:
  symbol: total
  files:
    pubspec.yaml: |
      name: shop
      environment: { sdk: ^3.0.0 }
    lib/price.dart: |
      int total(int amount) => amount;
    lib/cart.dart: |
      import 'price.dart';

      final due = total(1);
  added:
    lib/order.dart: |
      import 'price.dart' as price;

      final paid = price.total(2);
  broken:
    lib/cart.dart: |
      final int due = 'one';
