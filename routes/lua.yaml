# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Lua
files: { "*.lua": lua, "#!lua*": lua }
markers: [.luarc.json, .luarc.jsonc, .luacheckrc, stylua.toml, .stylua.toml, selene.toml, "*.rockspec"]
conventions: { entryNames: [init], separators: [":"] }
grammar:
  name: lua
  lineComment: "--"
chain: [lua-language-server]
servers:
  lua-language-server:
    # By default it writes logs and generated definitions beside its own program.
    command: [lua-language-server, "--logpath=${cache}/log", "--metapath=${cache}/meta"]
    install: { hint: "install lua-language-server with your package manager (brew install lua-language-server)" }
    initializationOptions: { trustByClient: true }
    # A project's .luarc.json can name plugins and add-ons for it to run. A config on the command line outweighs that.
    untrusted:
      command:
        [
          lua-language-server,
          "--logpath=${cache}/log",
          "--metapath=${cache}/meta",
          "--configpath=${here}/lua/untrusted.json",
        ]
      initializationOptions: null
    # A deleted file stays in its references for a while after the announcement.
    emptyDeleted: true
    # It publishes nothing while a file stays clean.
    timeouts: { diagnostics: 5 }
    settings:
      # It would offer to write library settings into the project.
      Lua: { workspace: { checkThirdParty: Disable } }
sample:
  symbol: total
  files:
    .luarc.json: |
      {}
    price.lua: |
      local price = {}
      function price.total(amount) return amount end
      return price
    cart.lua: |
      local price = require("price")
      return price.total(1)
  added:
    order.lua: |
      local price = require("price")
      return price.total(2)
  broken:
    cart.lua: |
      local due = = 1
