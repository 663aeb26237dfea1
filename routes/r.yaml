# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: R
files: { "*.{R,r}": r }
markers: [DESCRIPTION, "*.Rproj", renv.lock]
wordCharacters: "."
tokens: { comments: ["#"], quotes: ['"', "'"], interpolation: "{" }
chain: [languageserver]
servers:
  languageserver:
    command: [R, --no-echo, -e, "languageserver::run()"]
    install: { hint: 'in R, run install.packages(c("languageserver", "lintr"))' }
    # R runs the project's .Rprofile when it starts.
    runsProjectCode: true
    keyEnv: [R_LIBS, R_LIBS_USER]
