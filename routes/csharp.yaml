# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: C#
files: { "*.cs": csharp }
markers: ["*.sln", "*.slnx", "*.csproj"]
conventions:
  # An extension method is called without its class's name.
  declares: '^[ \t]*(?:[a-z]+ +)*(?:class|interface|struct|enum|record) +(\p{Lu}[\p{L}\p{N}_]*)|\b(\w+)(?:<[^<>()]*>)?\(\s*this '
  public: '\b(public|protected) '
  main: '\bstatic [\w<> ]+ Main\(|\bCreateBuilder\(args\)'
root: outermost
commands:
  build: [dotnet build, dotnet publish, msbuild]
  test: [dotnet test]
missingImports: [CS0234]
tests:
  files: ["**/*Test{,s}.cs"]
  support: ["**/{test,tests,*.Test,*Tests}/**"]
  contains: '\[(Fact|Theory|Test|TestCase|TestMethod)\b'
  runners: [{ when: { file: "*.csproj" }, command: dotnet test }]
grammar:
  name: c-sharp
  lineComment: //
  imports: [using_directive]
chain: [csharp-ls]
servers:
  csharp-ls:
    command: [csharp-ls]
    install:
      hint: dotnet tool install --global csharp-ls
      run: [dotnet, tool, install, --global, csharp-ls]
    # Projects are loaded through MSBuild, which runs their targets.
    runsProjectCode: true
    findsProjects: true
    env: { MSBUILDDISABLENODEREUSE: "1", DOTNET_CLI_TELEMETRY_OPTOUT: "1" }
    keyEnv: [DOTNET_ROOT]
    ready: { kind: none }
    changes: notify
    rereadsOpenFiles: true
    # It reloads a changed project only after five quiet seconds.
    restartOn: ["**/*.{csproj,sln,slnx}", "**/Directory.*.props"]
    diagnostics: pull
    loadFailure: \[Failure\] Project file (not found|could not be loaded)|Solution loading has failed
    unloaded: >-
      Add the file's project to the solution (`dotnet sln add`), or mend what `dotnet build` reports.
sample:
  symbol: Total
  files:
    Sample.csproj: |
      <Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup>
      </Project>
    Price.cs: |
      public static class Price { public static int Total(int amount) => amount; }
    Cart.cs: |
      public static class Cart { public static int Due => Price.Total(1); }
  added:
    Order.cs: |
      public static class Order { public static int Paid => Price.Total(2); }
  broken:
    Cart.cs: |
      public static class Cart { public static int Due => "one"; }
