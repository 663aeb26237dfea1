# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: C and C++
files:
  "*.c": c
  "*.{cc,cpp,cxx,c++,cppm,C,CPP}": cpp
  "*.{h,hh,hpp,hxx,inl,H}": cpp
  "*.{cu,cuh}": cuda-cpp
  "*.m": objective-c
  "*.mm": objective-cpp
markers: [compile_commands.json, compile_flags.txt, .clangd, CMakeLists.txt, meson.build, configure.ac]
conventions:
  declares: '^(?:class|struct|union|enum(?: class)?) +(\w+)[^;\n]*$|^(?!static\b|typedef\b)\w[\w:<>,*& ]*[ *&](?!main\b)(\w+)\('
  main: '^int\s+main\('
root: outermost
commands:
  build: [make, ninja, cmake --build, meson compile]
  test: [ctest, make test, make check, meson test]
missingImports: [pp_file_not_found]
tests:
  files: ["**/{test_*,*_test,*_tests,*_unittest,*Test}.{c,cc,cpp,cxx}"]
  support: ["**/{test,tests}/**"]
  contains: '^(TEST(_F|_P|_CASE)?|int\s+main)\('
  runners:
    - {
        when: { file: CMakeLists.txt, contains: '\bproject\s*\(' },
        command: "cmake --build build && ctest --test-dir build",
      }
    - { when: { file: meson.build, contains: '^project\(' }, command: meson test -C build }
    - { when: { file: Makefile, contains: '^check\b' }, command: make check }
    - { when: { file: Makefile, contains: '^test\b' }, command: make test }
grammar:
  name: cpp
  lineComment: //
  looseFor: [cuda-cpp, objective-c, objective-cpp]
  imports: [using_declaration]
chain: [clangd]
servers:
  clangd:
    # By default it silently cuts references at 1,000 and symbols at 100, and refuses renames over 50 files.
    command: [clangd, --limit-references=0, --limit-results=0, --rename-file-limit=0, --log=error]
    anyWorkingFolder: true
    install: { hint: "install clangd with your package manager (apt install clangd, brew install llvm)" }
    ready: { kind: progress, pattern: backgroundIndexProgress }
    # It ignores announced changes, and keeps a deleted file in its index.
    changes: open
    emptyDeleted: true
    # An open file keeps the headers that it was opened with.
    reopenOn: ["*.{h,hh,hpp,hxx,inl,H,cuh,cppm}"]
    # When a file's directives change, it first publishes what it finds with the old ones patched.
    reopenOnText: '^[ \t]*#.*'
    restartOn: [compile_flags.txt, .clangd]
    diagnostics: push
    costlyOpen: true
    # Each reference then names its enclosing function, so that its file need not be parsed.
    capabilities: { textDocument: { references: { container: true } } }
sample:
  symbol: total
  files:
    compile_flags.txt: |
      -std=c11
    price.h: |
      static inline int total(int amount) { return amount; }
    cart.c: |
      #include "price.h"
      int due(void) { return total(1); }
  added:
    order.c: |
      #include "price.h"
      int paid(void) { return total(2); }
  broken:
    cart.c: |
      int due(void) { return missing; }
