# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Scala
files: { "*.{scala,sc,sbt}": scala }
markers: [build.sbt, build.sc, build.mill, project.scala, build.gradle, build.gradle.kts, pom.xml]
root: outermost
related: [java]
wordCharacters: "$"
libraries: { folders: [.bloop, .metals, .scala-build] }
tokens: { comments: ["//", "/* */"], quotes: ['"'], interpolation: "$" }
chain: [metals]
servers:
  # It keeps its data in the project's .metals folder.
  metals:
    command: [metals]
    install:
      hint: cs install metals
      run: [cs, install, metals]
    # It imports and compiles the build.
    runsProjectCode: true
    keyEnv: [JAVA_HOME]
    settings:
      # By default it waits for a person to agree to the import.
      metals: { autoImportBuilds: all }
