# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Rust
files: { "*.rs": rust }
markers: [Cargo.toml, rust-project.json]
# The members of a Cargo workspace share the server of the workspace.
root: outermost
libraries: { markers: [CACHEDIR.TAG] }
commands:
  build: [cargo build, cargo check, cargo clippy]
  test: [cargo test, cargo nextest]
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
    # Nothing is downloaded unasked: with dependencies missing it says so, and `cargo fetch` gets them.
    env: { CARGO_TARGET_DIR: "${cache}/target", RUSTUP_AUTO_INSTALL: "0", CARGO_NET_OFFLINE: "true" }
    keyEnv: [RUSTUP_TOOLCHAIN, RUSTFLAGS, RUST_SRC_PATH]
    # Its progress tokens end and begin again with gaps, so their absence means nothing.
    # The standard library's own dependencies are not needed for its interface.
    ready: { kind: status, pattern: "^(Failed to read Cargo metadata with dependencies for sysroot|Caused by:)" }
    # An announced change alone is silently missed in about one request of twelve.
    changes: open
    emptyDeleted: true
    restartOn: ["**/Cargo.toml", rust-project.json]
    diagnostics: pull
    # Its own checks miss unknown names and borrow errors; cargo check finds them.
    checkOnSave: ^rust-analyzer/flycheck/
    timeouts: { diagnostics: 45 }
    initializationOptions: &options # It would index the whole standard library before it calls itself ready; requests do what they need on demand.
      cachePriming: { enable: false }
    settings: { rust-analyzer: *options }
