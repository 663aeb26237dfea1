# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Kotlin
files: { "*.{kt,kts}": kotlin }
markers: [settings.gradle, settings.gradle.kts, build.gradle, build.gradle.kts, pom.xml]
root: outermost
related: [java]
tokens: { comments: ["//", "/* */"], quotes: ['"', "'"], interpolation: "$" }
chain: [kotlin-lsp, kotlin-language-server]
servers:
  kotlin-lsp:
    command: [kotlin-lsp, --stdio]
    install:
      { hint: "brew install JetBrains/utils/kotlin-lsp, or put the launcher from its releases on PATH as kotlin-lsp" }
    # It imports a project by running its build.
    runsProjectCode: true
    findsProjects: true
    keyEnv: [JAVA_HOME]
  kotlin-language-server:
    command: [kotlin-language-server]
    install: { hint: "put kotlin-language-server from its releases on PATH" }
    # It runs Gradle or Maven to find the class path.
    runsProjectCode: true
    findsProjects: true
    keyEnv: [JAVA_HOME]
    initializationOptions: { storagePath: "${cache}" }
