# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Kotlin
files: { "*.{kt,kts}": kotlin }
markers: [settings.gradle, settings.gradle.kts, build.gradle, build.gradle.kts, pom.xml]
root: outermost
related: [java]
grammar:
  name: kotlin
  lineComment: //
  imports: [import_header]
chain: [intellij-server, kotlin-lsp, kotlin-language-server]
servers:
  intellij-server:
    command: [intellij-server, --stdio]
    install: { hint: "put bin/intellij-server from a release of JetBrains' kotlin-lsp on PATH" }
    # It imports a project by running its build.
    runsProjectCode: true
    findsProjects: true
    keyEnv: [JAVA_HOME]
  # Homebrew gives the same launcher this name.
  kotlin-lsp:
    command: [kotlin-lsp, --stdio]
    install: { hint: brew install JetBrains/utils/kotlin-lsp }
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
    env: { MAVEN_ARGS: --offline }
    # Its index of every library takes minutes, and serves only completion.
    ready: { kind: none }
    settings: { kotlin: { indexing: { enabled: false } } }
    rereadsOpenFiles: true
    # A save cancels the check that is under way.
    diagnostics: push
    advice:
      Cannot access built-in declaration: it found no Kotlin standard library. Build the project once, or install kotlinc.
    # It loads the compiler, and compiles the project, before its first answer.
    timeouts: { start: 120, request: 120, diagnostics: 20 }
sample:
  symbol: total
  files:
    src/Price.kt: |
      package shop

      fun total(amount: Int): Int = amount
    src/Cart.kt: |
      package shop

      fun due(): Int = total(1)
  added:
    src/Order.kt: |
      package shop

      fun paid(): Int = total(2)
  broken:
    src/Cart.kt: |
      package shop

      fun due(): Int = "one"
