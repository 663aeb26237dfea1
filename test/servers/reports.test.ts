import { expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { cpp, csharp, go, python, rust } from "../support/languages.ts";
import { reportSuite } from "../support/report-suite.ts";
import { INSTALLED, rows, sandbox } from "../support/sandbox.ts";

const env = INSTALLED;

reportSuite("ty", python, {
  signature: ["shop/cart.py", "total(items: list[int])", "total(items: list[int], tax: int)"],
  callers: ["shop/cart.py:L12", "shop/pay.py:L6"],
  comment: "#",
  env,
});

reportSuite("gopls", go, {
  signature: ["cart/cart.go", "(c *Cart) Total()", "(c *Cart) Total(tax int)"],
  callers: ["pay/pay.go:L7"],
  env,
});

reportSuite("rust-analyzer", rust, {
  signature: ["src/cart.rs", "total(&self)", "total(&self, _tax: i32)"],
  callers: ["src/pay.rs:L5"],
  env,
});

reportSuite("clangd", cpp, {
  signature: ["cart.h", "int total(const int *items);", "int total(const int *items, int tax);"],
  callers: ["pay.cpp:L5"],
  env,
});

reportSuite("csharp-ls", csharp, {
  signature: ["Cart.cs", "public int Total()", "public int Total(int tax)"],
  callers: ["Pay.cs:L8"],
  env,
});

test("what only cargo check finds arrives with a later hook, without its old errors", async () => {
  const box = sandbox(rust.files, env).write({ "src/port.rs": "pub fn port() -> i32 {\n    unknown()\n}\n" });
  await box.commit().hsp(["trust", "--yes"]);
  const agent = agentIn(box, { env: { HSP_HOOK_BUDGET_MS: "0" } });
  const batched = { batched: true };
  await agent.write("src/port.rs", `// A note.\n${box.read("src/port.rs")}`, batched);
  await agent.replace("src/cart.rs", "pub fn total(items", "pub fn sum(items", batched);
  expect(await agent.hook("tool.batch")).toBe("");
  const told = rows(await agent.nextReport());
  if (told.length < 2) told.push(...rows(await agent.nextReport()));
  expect(told).toEqual(["src/cart.rs:L12", "src/pay.rs:L1"]);

  // With the server running, a baseline also shows an error that does not point at the edit.
  const patient = agentIn(box, { env: PATIENT });
  box.git("checkout", ".");
  box.write({ "src/port.rs": "pub fn port(text: String) -> usize {\n    let _ = 0;\n    text.len()\n}\n" });
  expect(rows(await patient.replace("src/port.rs", "let _ = 0", "drop(text)"))).toEqual(["src/port.rs:L3"]);
});

test("a hook runs no build script of an untrusted project", async () => {
  const box = sandbox(rust.files, { ...env, ...PATIENT });
  box.write({ "build.rs": `fn main() { std::fs::write(${JSON.stringify(box.path("ran"))}, "").unwrap(); }\n` });
  const connection = await box.commit().connect();
  const report = await agentIn(box, { connection }).replace("src/tax.rs", "price * 2", "price * (2");
  expect(rows(report), "syntax errors need no server").toEqual(["src/tax.rs:L2"]);
  expect(await connection.call("lsp_session")).not.toContain("server rust-analyzer —");
  expect(() => box.read("ran")).toThrow("ENOENT");
});
