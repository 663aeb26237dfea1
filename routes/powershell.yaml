# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: PowerShell
files: { "*.{ps1,psm1,psd1}": powershell }
markers: [PSScriptAnalyzerSettings.psd1]
conventions: { sigils: $ }
wordCharacters: "-"
grammar:
  name: powershell
chain: [powershell-editor-services]
servers:
  powershell-editor-services:
    command:
      - pwsh
      - -NoLogo
      - -NoProfile
      - -NonInteractive
      - -Command
      - Start-EditorServices.ps1 -Stdio -SessionDetailsPath '${cache}/session.json' -LogPath '${cache}/log'
    install:
      { hint: "unpack a release of PowerShellEditorServices and add the folder of Start-EditorServices.ps1 to PATH" }
    # The project's analyzer settings can name rule modules for it to load.
    runsProjectCode: true
    env: { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" }
