# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: CMake
kind: data
files: { CMakeLists.txt: cmake, "*.cmake": cmake }
markers: [CMakePresets.json, CMakeLists.txt]
root: outermost
chain: [neocmakelsp]
servers:
  neocmakelsp:
    # Older releases take --stdio in place of this subcommand.
    command: [neocmakelsp, stdio]
    install:
      hint: cargo install neocmakelsp
      run: [cargo, install, neocmakelsp]
    # It can run cmake-lint, whose configuration is a Python script.
    runsProjectCode: true
