# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: F#
files: { "*.{fs,fsi,fsx}": fsharp }
markers: ["*.sln", "*.slnx", "*.fsproj"]
root: outermost
related: [csharp]
wordCharacters: "'"
tokens: { comments: ["//"], quotes: ['"'], interpolation: "{" }
chain: [fsautocomplete]
servers:
  fsautocomplete:
    command: [fsautocomplete]
    install:
      hint: dotnet tool install --global fsautocomplete
      run: [dotnet, tool, install, --global, fsautocomplete]
    # Projects are loaded through MSBuild, which runs their targets.
    runsProjectCode: true
    findsProjects: true
    env: { MSBUILDDISABLENODEREUSE: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" }
    # Otherwise it loads no project until the client sends a request of its own protocol.
    initializationOptions: { AutomaticWorkspaceInit: true }
