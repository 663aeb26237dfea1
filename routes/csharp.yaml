# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: C#
files: { "*.cs": csharp }
markers: ["*.sln", "*.slnx", "*.csproj"]
root: outermost
commands:
  build: [dotnet build, dotnet publish, msbuild]
  test: [dotnet test]
missingImports: [CS0234]
grammar: { name: c-sharp, imports: [using_directive] }
chain: [csharp-ls]
servers:
  csharp-ls:
    command: [csharp-ls]
    install:
      hint: dotnet tool install --global csharp-ls
      run: [dotnet, tool, install, --global, csharp-ls]
    # Projects are loaded through MSBuild, which runs their targets.
    runsProjectCode: true
    env: { MSBUILDDISABLENODEREUSE: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" }
    ready: { kind: none }
    changes: notify
    # It reloads a changed project only after five quiet seconds.
    restartOn: ["**/*.{csproj,sln,slnx}", "**/Directory.*.props"]
    diagnostics: pull
