# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Rust
files: { "*.rs": rust }
markers: [Cargo.toml, rust-project.json]
# The members of a Cargo workspace share the server of the workspace.
root: outermost
libraries: { markers: [CACHEDIR.TAG] }
missingImports: [E0432, E0463]
grammar: { name: rust, imports: [use_declaration] }
chain: [rust-analyzer]
servers:
  rust-analyzer:
    command: [rust-analyzer]
    install:
      hint: rustup component add rust-analyzer rust-src
      run: [rustup, component, add, rust-analyzer, rust-src]
    runsProjectCode: true
    # Its builds stay out of the project, and never hold the lock on the user's own target folder.
    env: { CARGO_TARGET_DIR: "${cache}/target", RUSTUP_AUTO_INSTALL: "0" }
    keyEnv: [RUSTUP_TOOLCHAIN, RUSTFLAGS, RUST_SRC_PATH]
    # Its progress tokens end and begin again with gaps, so their absence means nothing.
    ready: { kind: status }
    # An announced change alone is silently missed in about one request of twelve.
    changes: open
    emptyDeleted: true
    restartOn: ["**/Cargo.toml", rust-project.json]
    diagnostics: pull
    # Its own checks miss unknown names and borrow errors; cargo check finds them.
    checkOnSave: ^rust-analyzer/flycheck/
    symbolLimit: 128
    timeouts: { diagnostics: 45 }
    initializationOptions: &options
      workspace: { symbol: { search: { kind: all_symbols } } }
    settings: { rust-analyzer: *options }
