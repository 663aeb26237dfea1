# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Ruby
files: { "*.{rb,rake,gemspec,ru}": ruby, "{Gemfile,Rakefile}": ruby, "#!ruby*": ruby }
markers: [Gemfile, gems.rb, .solargraph.yml]
conventions: { separators: ["#"], sigils: "@$" }
wordCharacters: "?!"
libraries: { folders: [.ruby-lsp] }
grammar:
  name: ruby
chain: [ruby-lsp, solargraph]
servers:
  # It keeps a bundle of its own in the project's .ruby-lsp folder.
  ruby-lsp:
    command: [ruby-lsp]
    install:
      hint: gem install ruby-lsp
      run: [gem, install, ruby-lsp]
    # It evaluates the Gemfile and loads add-ons from the project's gems.
    runsProjectCode: true
    keyEnv: [BUNDLE_GEMFILE, GEM_HOME]
    # Until its index is built it answers from what it has read so far.
    ready: { kind: progress, pattern: ^indexing-progress$ }
  solargraph:
    command: [solargraph, stdio]
    install:
      hint: gem install solargraph
      run: [gem, install, solargraph]
    # It evaluates gemspecs and loads the plugins that .solargraph.yml names.
    runsProjectCode: true
    keyEnv: [BUNDLE_GEMFILE, GEM_HOME]
    settings:
      # Its diagnostics are off by default.
      solargraph: { diagnostics: true }
