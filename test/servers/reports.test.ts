import { expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { cpp, csharp, go, python, rust } from "../support/languages.ts";
import { expectInactiveUse, reportSuite } from "../support/report-suite.ts";
import { INSTALLED, rows, sandbox } from "../support/sandbox.ts";

const env = INSTALLED;

reportSuite("ty", python, {
  signature: ["shop/cart.py", "total(items: list[int])", "total(items: list[int], tax: int)"],
  callers: ["shop/cart.py:L12", "shop/pay.py:L6"],
  comment: "#",
  env,
});

test.each(["shop/rules/validate.py", "shop/rules"])(
  "ty: deleting %s leaves an old error that names it old",
  async (gone) => {
    const box = sandbox(
      `
    --- pyproject.toml
    --- shop/__init__.py
    --- shop/rules/__init__.py
    --- shop/rules/validate.py
    def positive(): ...
    --- shop/cart.py
    from shop.rules.validate import positive
    def field(validate: int): ...
    field(validate="no")
    `,
      { ...env, ...PATIENT },
    );
    box.configure("routes/python.yaml", { linters: [] });
    const connection = await box.commit().connect();
    const report = await agentIn(box, { connection }).shell(`rm -r ${gone}`, () => box.write({ [gone]: null }));
    expect(rows(report), report).toEqual(["shop/cart.py:L1"]);
    expect(rows(await connection.call("lsp_diagnostics", { severity: "error" }))).toEqual(["shop/cart.py:L1"]);
  },
);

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

test("an error in a .vue file, by way of an inferred type", async () => {
  const box = sandbox(
    `
    --- package.json
    {}
    --- tsconfig.json
    { "compilerOptions": { "module": "preserve", "lib": ["es5"], "types": [] }, "include": ["*"] }
    --- api.ts
    export function getUser() { return { id: 1 }; }
    --- me.ts
    import { getUser } from "./api";
    export const me = getUser();
    --- App.vue
    <script lang="ts">
    import { me } from "./me";
    me.id.toFixed();
    </script>
    `,
    { ...env, ...PATIENT },
  );
  const agent = agentIn(box.commit(), { connection: await box.connect() });
  expect(await agent.replace("api.ts", "1", "2"), "before trust").toMatch(/incomplete: 1 file .* \(App\.vue\)/);
  expect(await agent.replace("api.ts", "2", "3"), "that is told once").toBe("");
  box.allowBuilds();
  expect(rows(await agent.replace("api.ts", "3", '"3"'))).toEqual(["App.vue:L3"]);
});

test.each([
  [
    "Python",
    `
    --- pyproject.toml
    [tool.ruff]
    --- lib.py
    import sys

    WINDOWS = sys.platform == "win32"


    def total(n: int) -> int:
        return n
    --- app.py
    from lib import WINDOWS, total

    if WINDOWS:
        total(1)
    `,
    ["lib.py", "n: int", "n: int, m: int"],
    "app.py:L4",
  ],
  [
    "C",
    `
    --- lib.h
    int total(int n);
    --- app.c
    #include "lib.h"
    #ifdef _WIN32
    int due(void) { return total(1); }
    #endif
    `,
    ["lib.h", "int n", "int n, int m"],
    "app.c:L3",
  ],
])("a use in an inactive branch of %s", (_, ...args) => expectInactiveUse(...args));

test("a nested project sees the one around it that it depends on, and one that cannot is named as unchecked", async () => {
  const box = sandbox(
    `
    --- pyproject.toml
    [project]
    name = "Shop_Kit"
    --- src/shop/__init__.py
    def total(n: int) -> int: return n
    --- examples/till/pyproject.toml
    [project]
    name = "till"
    dependencies = ["shop-kit>=1"]
    --- examples/till/till.py
    import shop
    shop.total(1)
    --- examples/loose/pyproject.toml
    [project]
    name = "loose"
    --- examples/loose/loose.py
    import shop
    shop.total(1)
    `,
    { ...env, ...PATIENT },
  ).commit();
  const connection = await box.connect();
  const report = await agentIn(box, { connection }).replace("src/shop/__init__.py", "n: int", "n: int, m: int");
  expect(rows(report), report).toEqual(["examples/till/till.py:L2"]);
  expect(report).toMatch(/incomplete: 1 file .* unchecked \(examples\/loose\/loose.py\)/);
  expect(await connection.call("lsp_diagnostics")).toMatch(/incomplete: .*loose.py.*cannot find the changed code/);
});

test("an error that ty and ruff both give is told once", async () => {
  const box = sandbox({ "pyproject.toml": "[tool.ruff]\n", "a.py": "port = 80\n" }, { ...env, ...PATIENT }).commit();
  const connection = await box.connect();
  expect(rows(await agentIn(box, { connection }).replace("a.py", "80", "missing"))).toEqual(["a.py:L1"]);
  const answer = await connection.call("lsp_diagnostics");
  expect([answer.split("\n")[0], rows(answer)]).toEqual(["[ruff+ty textDocument/diagnostic]", ["a.py:L1"]]);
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
