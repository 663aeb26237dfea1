# yaml-language-server: $schema=../schemas/route.schema.json
schemaVersion: 1
language: Rust
files: { "*.rs": rust }
markers: [Cargo.toml, rust-project.json]
conventions:
  entryNames: [mod, lib]
  aliasKeyword: as
  declares: '^(?:pub(?:\([^)]*\))? +)?(?:(?:async|unsafe|const|extern "\w+") +)*(?:fn|struct|enum|union|trait|type|const|static(?: mut)?|macro_rules!) +([\p{L}_][\p{L}\p{N}_]*)'
  public: "^pub "
  main: '^(pub )?(async )?fn main\('
# The members of a Cargo workspace share the server of the workspace.
root: outermost
libraries: { markers: [CACHEDIR.TAG] }
commands:
  build: [cargo build, cargo check, cargo clippy]
  test: [cargo test, cargo nextest]
# This hint is all that it says of a file that no crate includes.
uncheckedCodes: [unlinked-file]
missingImports: [E0432, E0463]
tests:
  files: ["**/tests/*.rs", "**/tests.rs"]
  support: ["**/tests/**", "**/benches/**"]
  inline: { contains: '#\[(\w+::)?\w*test\b|^\s*//[/!] ```' }
  setup: [build.rs]
  runners: [{ when: { file: Cargo.toml }, command: cargo test }]
grammar:
  name: rust
  lineComment: //
  imports: [use_declaration]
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
    keyEnv: [RUSTUP_TOOLCHAIN, RUSTFLAGS, RUST_SRC_PATH, CARGO_HOME, RUSTUP_HOME]
    # Its progress tokens end and begin again with gaps, so their absence means nothing.
    ready: { kind: status }
    # Otherwise the rename of a module holds only the file's move, and none of the edits.
    capabilities: { workspace: { fileOperations: { willRename: false } } }
    # An announced change alone is silently missed in about one request of twelve.
    changes: open
    emptyDeleted: true
    restartOn: ["**/Cargo.toml", rust-project.json]
    diagnostics: pull
    # Its own checks miss unknown names and borrow errors; cargo check finds them.
    checkOnSave: ^rust-analyzer/flycheck/
    timeouts: { diagnostics: 45 }
    # It would index the whole standard library before it calls itself ready; requests do what they need on demand.
    initializationOptions: &options
      cachePriming: { enable: false }
    settings: { rust-analyzer: *options }
checkers:
  cargo-check:
    command: [cargo, check, --workspace, --all-targets, --offline, --quiet, --message-format=short]
    args: []
    when: [{ file: Cargo.toml }]
    install: { hint: install Rust with rustup }
    # It runs build scripts and macros.
    runsProjectCode: true
    env: { CARGO_TARGET_DIR: "${cache}/target", RUSTUP_AUTO_INSTALL: "0" }
    pattern: '^(?<file>.+?):(?<line>\d+):(?<column>\d+): (?<severity>error|warning)(?:\[(?<code>\w+)\])?: (?<message>.+)$'
    exitCodes: [0, 101]
    # It says nothing of a file that no crate includes, or that a feature leaves out.
    checks: project
    timeout: 300
sample:
  symbol: total
  files:
    Cargo.toml: |
      [package]
      name = "sample"
      version = "0.1.0"
      edition = "2021"
    src/lib.rs: |
      pub mod cart;
      pub fn total(amount: u32) -> u32 { amount }
    src/cart.rs: |
      pub fn due() -> u32 { crate::total(1) }
  added:
    src/cart.rs: |
      pub fn due() -> u32 { crate::total(1) }
      pub fn paid() -> u32 { crate::total(2) }
  broken:
    src/cart.rs: |
      pub fn due() -> u32 { missing }
