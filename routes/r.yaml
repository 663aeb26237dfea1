# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: R
files: { "*.{R,r}": r }
markers: [DESCRIPTION, "*.Rproj", renv.lock]
wordCharacters: "."
grammar:
  name: r
  lineComment: "#"
chain: [languageserver]
servers:
  languageserver:
    command: [R, --no-echo, -e, "languageserver::run()"]
    install: { hint: 'in R, run install.packages(c("languageserver", "lintr"))' }
    # R runs the project's .Rprofile when it starts.
    runsProjectCode: true
    keyEnv: [R_LIBS, R_LIBS_USER]
    versionArgs: ["--no-echo", -e, 'cat(format(packageVersion("languageserver")))']
    ready: { kind: none }
    parsesLater: true
    diagnostics: push
    # It starts further R processes to parse and to lint.
    timeouts: { diagnostics: 45 }
sample:
  symbol: total
  files:
    DESCRIPTION: |
      Package: shop
      Version: 1.0
    R/price.R: |
      total <- function(amount) amount
    R/cart.R: |
      due <- total(1)
  added:
    R/order.R: |
      paid <- total(2)
  broken:
    R/cart.R: |
      due <- (1 +)
