# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Nix
files: { "*.nix": nix }
markers: [flake.nix]
wordCharacters: "-'"
tokens: { comments: ["#", "/* */"], quotes: ['"'], interpolation: "${" }
chain: [nixd, nil]
servers:
  nixd:
    command: [nixd]
    install:
      hint: nix profile install github:nix-community/nixd
      run: [nix, profile, install, github:nix-community/nixd]
    # It evaluates Nix expressions.
    runsProjectCode: true
    keyEnv: [NIX_PATH]
  nil:
    command: [nil]
    install:
      hint: nix profile install github:oxalica/nil
      run: [nix, profile, install, github:oxalica/nil]
    # It runs nix on the project's flake.
    runsProjectCode: true
    settings:
      # Archiving downloads the flake's inputs.
      nil: { nix: { flake: { autoArchive: false } } }
