import { beforeAll, describe, expect, test } from "vitest";
import { confirmation } from "../../edits/support.ts";
import { runnableProject } from "../../links/support.ts";
import { archive, INSTALLED } from "../../support/sandbox.ts";

const FILES = archive(`
  --- Cargo.toml
  [package]
  name = "my-shop"
  version = "0.1.0"
  edition = "2021"
  [features]
  big = []
  --- README.md
  \`\`\`rust
  assert_eq!(my_shop::price::twice(1), 2);
  \`\`\`
  --- src/lib.rs
  #![doc = include_str!("../README.md")]
  #[cfg(feature = "big")]
  pub mod bulk;
  pub mod price;
  #[cfg(unix)]
  mod unix;
  #[cfg(windows)]
  mod windows;
  #[cfg(unix)]
  pub use unix::separator;
  #[cfg(windows)]
  pub use windows::separator;

  #[cfg(not(feature = "big"))]
  const LIMIT: u32 = 4;
  #[cfg(feature = "big")]
  const LIMIT: u32 = 64;

  #[macro_export]
  macro_rules! doubled {
      ($($twice:expr),*) => { 0 $(+ $crate::price::twice($twice))* };
  }

  #[cfg(feature = "big")]
  pub fn large(amount: u32) -> price::Cart {
      let twice = amount + LIMIT;
      println!("{twice} {LIMIT}");
      price::Cart { amount }
  }

  pub fn show() -> String {
      macro_rules! pick { () => { 1 }; }
      let first = pick!();
      macro_rules! pick { () => { 2 }; }
      format!("{LIMIT} {first} {} {}", pick!(), include_str!("note.txt"))
  }

  #[no_mangle]
  pub extern "C" fn entry() {}

  #[cfg(not(feature = "big"))]
  pub fn larger(a: u32, b: u32) -> u32 { a + b }
  #[cfg(feature = "big")]
  pub use std::cmp::max as larger;

  #[cfg_attr(any(), derive(Serialize))]
  pub struct Order {
      #[cfg_attr(any(), serde(default = "price::zero", rename = "zero"))]
      pub paid: u32,
      pub due: u32,
  }
  --- src/note.txt
  note
  --- src/price.rs
  /// \`\`\`
  /// # use my_shop::price::{twice, Cart};
  /// let cart = Cart { amount: twice(2) }; // twice
  /// assert_eq!(cart.total(), 4);
  /// \`\`\`
  /// \`\`\`text
  /// twice(2)
  /// \`\`\`
  pub fn twice(n: u32) -> u32 { n * 2 }

  pub fn zero() -> u32 { 0 }

  pub struct Cart { pub amount: u32 }

  impl Cart {
      pub fn total(&self) -> u32 { self.amount }
  }
  --- src/bulk.rs
  pub fn many(cart: &crate::price::Cart) -> u32 { crate::price::twice(cart.total()) }
  --- src/unix.rs
  pub fn separator() -> char { '/' }
  --- src/windows.rs
  pub fn separator() -> char { '|' }
  --- examples/run.rs
  fn main() { println!("{} {} {}", my_shop::doubled!(1, 2), my_shop::show(), my_shop::separator()); }
`);

describe("Rust", () => {
  const project = runnableProject(FILES, INSTALLED);
  const everyBuild = () =>
    project.run(
      `export CARGO_TARGET_DIR=../target RUSTDOC="$(rustc --print sysroot)/bin/rustdoc"
       cargo run -q --example run && cargo run -q --example run --features big && cargo test -q --doc >&2`,
    );
  const rename = (target, new_name) => project.apply("lsp_rename", { target, new_name });
  let before = "";
  beforeAll(() => {
    project.box.allowBuilds();
    before = everyBuild();
  });

  test.each([
    ["entry", "src/lib.rs:L39", "no_mangle exports it"],
    ["Order.due", "src/lib.rs:L50", "the derived Serialize"],
    ["src/lib.rs:L42:C8", "src/lib.rs:L44", "this import takes its place"],
  ])("renaming %s is held back", async (target, row, cause) => {
    const { rows, preview } = await project.doubts("lsp_rename", { target, new_name: "other" });
    expect(rows, preview).toEqual([row]);
    expect(preview).toContain(cause);
  });

  test.each([
    ["examples/run.rs", "examples/more/run.rs", "because of where it is"],
    ["src/unix.rs", "src/os/unix.rs", "adds #[path]"],
  ])("moving %s to %s is held back", async (from_path, to_path, cause) => {
    expect(await project.call("lsp_move", { from_path, to_path })).toContain(cause);
  });

  test("an example that stays an example needs no force", async () => {
    const preview = await project.call("lsp_move", { from_path: "examples/run.rs", to_path: "examples/go.rs" });
    expect(Object.keys(confirmation(preview)), preview).toEqual(["stage"]);
  });

  test("twins, inactive code, macro bodies, doctests and attributes follow, in every build", async () => {
    const { box, apply } = project;
    await rename("src/lib.rs:L17:C7", "CAP");
    await rename("src/price.rs:L9:C8", "double");
    // A method may bear the name of a field.
    await rename("Cart.total", "amount");
    await rename("src/price.rs:L13:C23", "sum");
    await rename("src/lib.rs:L25:C14", "count");
    await rename("src/lib.rs:L32:C18", "one");
    const twins = confirmation(await project.call("lsp_rename", { target: "src/unix.rs:L1:C8", new_name: "slash" }));
    expect(await project.call("lsp_confirm", twins)).toMatch(
      /^incomplete: code for \S+windows\S+ was analysed but not compiled/m,
    );
    await rename("zero", "nothing");
    await apply("lsp_move", { moves: "src/price.rs=>src/cost.rs,src/note.txt=>src/text/note.txt" });
    expect(everyBuild()).toBe(before);
    expect(box.read("src/windows.rs")).toContain("fn slash");
    expect(box.read("src/cost.rs").match(/.*twice.*/g)).toEqual([
      "/// let cart = Cart { sum: double(2) }; // twice",
      "/// twice(2)",
    ]);
    for (const text of [
      "pub use windows::slash",
      "let twice = count + CAP",
      "Cart { sum: count }",
      '"cost::nothing", rename = "zero"',
    ])
      expect(box.read("src/lib.rs")).toContain(text);
  });
});
