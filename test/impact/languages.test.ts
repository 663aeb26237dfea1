import { expect, test } from "vitest";
import { rows, sandbox } from "../support/sandbox.ts";
import { sharedProject, testsIn } from "./project.ts";

// No server for these is on the sandbox's PATH, so this is what manifests and syntax alone give.
const project = sharedProject(`
  --- go/go.mod
  module example.com/shop
  --- go/tax/tax.go
  package tax

  func Rate() int { return 11 }
  --- go/cart/cart.go
  package cart

  import (
    levy "example.com/shop/tax"
  )

  func Total() int { return levy.Rate() }
  --- go/cart/cart_test.go
  package cart
  --- go/text/text_test.go
  package text
  --- rust/tax/Cargo.toml
  [package]
  name = "shop-tax"
  --- rust/tax/src/lib.rs
  mod inner;
  pub struct Levy;
  --- rust/tax/src/inner.rs
  impl super::Levy {
      pub fn rate() -> u32 { 11 }
  }
  --- rust/cart/Cargo.toml
  [package]
  name = "cart"
  --- rust/cart/src/lib.rs
  #[test]
  fn total() { shop_tax::Levy::rate(); }
  --- rust/text/Cargo.toml
  [package]
  name = "text"
  --- rust/text/tests/text.rs
  #[test]
  fn text() {}
  --- java/pom.xml
  <project/>
  --- java/src/main/java/Tax.java
  public class Tax {
    public static int rate() { return 11; }
  }
  --- java/src/test/java/CartTest.java
  class CartTest { int rate = Tax.rate(); }
  --- java/src/test/java/TextTest.java
  class TextTest {}
  --- csharp/Shop/Extensions.cs
  public static class Extensions {
    public static int Taxed(this int price) { return 11; }
  }
  --- csharp/Shop.Tests/Shop.Tests.csproj
  <Project/>
  --- csharp/Shop.Tests/CartTests.cs
  class CartTests { int due = 1.Taxed(); }
  --- c/CMakeLists.txt
  project(shop)
  --- c/levy.c
  int tax_rate(void) { return 11; }
  --- c/tests/test_cart.c
  int main(void) { return tax_rate(); }
`);

test.each([
  ["go/tax/tax.go", "function Rate", "cart", "(cd go && go test ./cart)"],
  ["rust/tax/src/inner.rs", "method Levy::rate", "lib", "(cd rust/cart && cargo test)"],
  ["java/src/main/java/Tax.java", "method Tax::rate", "CartTest", "(cd java && mvn test)"],
  ["csharp/Shop/Extensions.cs", "method Extensions::Taxed", "CartTests", "(cd csharp/Shop.Tests && dotnet test)"],
  ["c/levy.c", "function tax_rate", "cart", "(cd c && cmake --build build && ctest --test-dir build)"],
])("a change in %s gives its symbol, its tests and their command", async (file, symbol, tests, command) => {
  project.edit(file, "11", "12");
  const answer = await project.call("lsp_impact");
  expect(answer).toContain(` body of ${symbol} — `);
  expect(testsIn(answer)).toEqual([tests]);
  expect(answer.match(/^run: .*/gm)).toEqual([`run: ${command}`]);
});

test("importers that are matched by name are called so", async () => {
  const answer = await project.call("lsp_refs", { target: "Tax.java" });
  expect(rows(answer)).toEqual(["java/src/test/java/CartTest.java:L1"]);
  expect(answer).toContain("incomplete: the java route reads no imports");
});

test("a map fits 6,000 characters and starts no server, and a large folder gets one", async () => {
  const box = sandbox();
  for (let id = 0; id < 300; id++) {
    const text = `from big.p0.m0 import work_0\nfrom big.p${(id + 1) % 60}.m${id + 1} import work_${id + 1}\n\ndef work_${id}(items: list[int]) -> int: ...\n`;
    box.write({ [`big/p${id % 60}/m${id}.py`]: text });
  }
  const { call } = await box.connect();
  for (const args of [{}, { file_path: "big" }]) {
    const map = await call("lsp_outline", args);
    expect(map.length).toBeLessThanOrEqual(6000);
    expect(map).toMatch(/import each\nbig\/p0\/m0.py\n {2}\[\d+\] L4 def work_0\(items: list\[int\]\) -> int — 299\n/);
  }
  expect(await call("lsp_session")).not.toContain("pyright");
});

test.each(["\r\n", "\r"])("the map ends a signature at a line ending of %j", async (ending) => {
  const files = {
    "cart.py": "RATE = 2\ndef total(items):\n    return 1\n",
    "pay.py": "from cart import RATE, total\n",
  };
  const box = sandbox(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll("\n", ending)])),
  );
  const { call } = await box.commit().connect();
  expect(await call("lsp_outline")).toMatch(/L2 def total\(items\) — 1\n.*L1 RATE = 2 — 1/);
});
