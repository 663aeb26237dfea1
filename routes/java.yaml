# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Java
files: { "*.java": java }
markers: [settings.gradle, settings.gradle.kts, build.gradle, build.gradle.kts, pom.xml, build.xml]
conventions:
  declares: '^(?:\w+ +)*(?:class|@?interface|enum|record) +([\p{L}_$][\p{L}\p{N}_$]*)'
  public: '\b(public|protected) '
  main: '\bstatic void main\('
# The modules of a build share one server.
root: outermost
wordCharacters: "$"
libraries: { folders: [.gradle] }
commands:
  build:
    [
      mvn compile,
      mvn package,
      mvn install,
      gradle build,
      gradle assemble,
      ./mvnw compile,
      ./mvnw package,
      ./gradlew build,
    ]
  test: [mvn test, mvn verify, gradle test, gradle check, ./mvnw test, ./mvnw verify, ./gradlew test, ./gradlew check]
# This warning is all that it says of a file outside the source folders, in which it checks only the syntax.
uncheckedCodes: ["16", "32"]
missingImports: ["268435846"]
tests:
  files: ["**/*{Test,Tests,IT}.java"]
  support: ["**/{test,tests,*.tests}/**"]
  contains: '@\w*Test\b'
  runners:
    - { when: { file: pom.xml }, command: mvn test }
    - { when: { file: gradlew }, command: ./gradlew test }
    - { when: { file: "settings.gradle{,.kts}" }, command: gradle test }
grammar:
  name: java
  lineComment: //
  imports: [import_declaration]
chain: [jdtls]
servers:
  jdtls:
    command:
      - jdtls
      # By default it writes .project, .classpath and .settings into the project.
      - --jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false
      # It has no setting against fetching Gradle and the list of its versions, so it gets no proxy and no host names.
      - --jvm-arg=-Djdk.net.hosts.file=${here}/java/hosts
      - --jvm-arg=-Dhttp.proxyHost=
      - --jvm-arg=-Dhttps.proxyHost=
      # Every project shares one index of the JDK and of each jar, which takes most of a first start.
      - --jvm-arg=-Djdt.core.sharedIndexLocation=${cache}/../java-index
      - -configuration
      - ${cache}/config
      - -data
      - ${cache}/data
    install: { hint: "install jdtls with your package manager (brew install jdtls); it needs Java 21 or later" }
    # It imports a project by running its Gradle or Maven build.
    runsProjectCode: true
    findsProjects: true
    env: { http_proxy: "", https_proxy: "", HTTP_PROXY: "", HTTPS_PROXY: "" }
    keyEnv: [JAVA_HOME, GRADLE_USER_HOME]
    # It asks before it takes in a changed build, and does not say when it has.
    restartOn:
      ["**/pom.xml", "**/*.gradle", "**/*.gradle.kts", "**/gradle.properties", "**/*.versions.toml", .classpath]
    initializationOptions:
      # Without this a definition in a jar or in the JDK is empty.
      extendedClientCapabilities: { classFileContentsSupport: true }
      settings: &settings
        java:
          # Its builds would write into the project's own output folders.
          autobuild: { enabled: false }
          # By default a change of one open file has all the others checked again.
          edit: { validateAllOpenBuffersOnChanges: false }
          # By default the calls of a field's getter and setter count as its references.
          references: { includeAccessors: false }
          # Dependencies come from the user's own builds, and are never downloaded.
          import: { maven: { offline: { enabled: true } }, gradle: { offline: { enabled: true } } }
    settings: *settings
    libraryText: { method: java/classFileContents, folder: "${cache}/libraries", extension: .java }
    unloaded: >-
      HSP lets it download nothing, so build the project once (`mvn compile`, `gradle classes`), then call lsp_session
      with action restart.
    # Work-done progress does not cover its start, and goes on for every change of a file. This status follows the import.
    ready: { kind: log, pattern: '^language/status .*"ServiceReady"' }
    # An announced change reloads an open file.
    rereadsOpenFiles: true
    # No request waits for the thread that handles announced changes.
    queueMarker: ${cache}/marker
    # It merges the publishes for texts that follow each other closely, and gives them no version. A change of one file
    # can also cancel the parse of another, which this makes up for.
    publishCommand: { command: java.project.refreshDiagnostics, arguments: [thisFile, false, true] }
    # Its first search waits for the index, which takes over ten seconds even for a small project.
    timeouts: { start: 120, ready: 120, request: 120 }
sample:
  symbol: total
  files:
    src/Price.java: |
      public class Price { static int total(int amount) { return amount; } }
    src/Cart.java: |
      public class Cart { int due = Price.total(1); }
  added:
    src/Order.java: |
      public class Order { int paid = Price.total(2); }
  broken:
    src/Cart.java: |
      public class Cart { int due = ; }
