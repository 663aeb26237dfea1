import { describe, expect, test } from "vitest";
import { python, typescript } from "./support/languages.ts";
import { descendants } from "./support/processes.ts";
import { REPOSITORY, rows, sandbox } from "./support/sandbox.ts";
import { toySandbox } from "./support/toy.ts";

const names = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);

describe("the tool list", () => {
  test("is small, annotated, and explained to a host that shows only names", async () => {
    const { client } = await sandbox().connect();
    const { tools } = await client.listTools();
    expect(JSON.stringify(tools).length).toBeLessThanOrEqual(12_000);
    expect(client.getInstructions().length).toBeLessThan(2000);
    for (const name of ["grep", "symbols_at", "symbol", "goto", "refs", "outline", "calls", "types", "diagnostics"].map(
      (short) => `lsp_${short}`,
    )) {
      expect(tools.find((tool) => tool.name === name).annotations.readOnlyHint, name).toBe(true);
      expect(client.getInstructions()).toContain(`- ${name}: `);
    }
    expect(tools.find(({ name }) => name === "lsp_session").annotations).toMatchObject({
      readOnlyHint: false,
      destructiveHint: false,
    });
  });

  test("follows LSP_TOOLS, LSP_EXCLUDE and LSP_DISABLED_TOOLS", async () => {
    const box = sandbox();
    const agent = await box.connect({
      env: {
        LSP_TOOLS: "lsp_refs, goto,lsp_grep,lsp_calls,lsp_outlin",
        LSP_EXCLUDE: "lsp_grep",
        LSP_DISABLED_TOOLS: "calls",
      },
    });
    expect(await names(agent)).toEqual(["lsp_goto", "lsp_refs"]);
    expect(agent.stderr()).toContain("LSP_TOOLS: no tool is named lsp_outlin; did you mean lsp_outline?");
    expect(await agent.fail("lsp_grep", { query: "a" })).toContain("There is no tool lsp_grep");
    expect(await names(await box.connect({ env: { LSP_TOOLS: "all" } }))).toEqual(await names(await box.connect()));
  });

  test("hides what no server supports only with HSP_PROBE_CAPABILITIES", async () => {
    const box = toySandbox(() => ({ toy: { script: { hides: ["references"] } } }));
    const plain = await box.connect();
    const all = await names(plain);
    expect(descendants(plain.pid)).toEqual([]);
    const probed = await names(await box.connect({ env: { HSP_PROBE_CAPABILITIES: "on" } }));
    expect(all.filter((name) => !probed.includes(name))).toEqual(
      expect.arrayContaining(["lsp_calls", "lsp_grep", "lsp_refs", "lsp_types"]),
    );
    expect(probed).toEqual(expect.arrayContaining(["lsp_diagnostics", "lsp_goto", "lsp_outline"]));
  });
});

describe("the workspace", () => {
  const twoProjects = () =>
    sandbox({
      "a/.git/HEAD": "",
      "a/a.ts": "export const first = 1;\n",
      "b/.git/HEAD": "",
      "b/b.ts": "export const second = 1;\n",
    });

  test("is LSP_ROOT, else the client's roots as they change, else the working directory", async () => {
    const box = twoProjects();
    const roots = ["b"];
    const seen = async ({ call }) => (await call("lsp_outline", { query: "s" })).match(/\w\.ts/g);
    expect(await seen(await box.connect({ cwd: "a" }))).toEqual(["a.ts"]);
    expect(await seen(await box.connect({ cwd: "b", roots, env: { LSP_ROOT: box.path("a") } }))).toEqual(["a.ts"]);
    const agent = await box.connect({ cwd: "a", roots });
    expect(await seen(agent)).toEqual(["b.ts"]);
    roots.push("a");
    await agent.client.sendRootsListChanged();
    expect(await seen(agent)).toEqual(["b.ts", "a.ts"]);
  });

  test("gains the root of a file outside it", async () => {
    const box = twoProjects();
    const { call } = await box.connect({ cwd: "a" });
    expect(await call("lsp_outline", { file_path: "../b/b.ts" })).toContain(
      `note: ${box.path("b")} was added as a workspace root.`,
    );
    expect(rows(await call("lsp_refs", { target: "second" }))).toEqual([`${box.path("b/b.ts")}:L1`]);
  });

  test("reaches the whole repository from a subfolder, unless the repository ignores that folder", async () => {
    const box = sandbox(typescript.files)
      .write({ ".gitignore": "tmp/\n", "docs/a.md": "", "tmp/copy/a.ts": "export function charge() {}\n" })
      .commit();
    expect(rows(await (await box.connect({ cwd: "docs" })).call("lsp_refs", { target: "charge" }))).toEqual([
      "../shop/pay.ts:L3",
      "../shop/pay.ts:L9",
    ]);
    expect(rows(await (await box.connect({ cwd: "tmp/copy" })).call("lsp_refs", { target: "charge" }))).toEqual([
      "a.ts:L1",
    ]);
  });

  test("that does not exist is an error", async () => {
    expect(
      await (await sandbox({}, { LSP_ROOT: "/no/such/folder" }).connect()).fail("lsp_refs", { target: "a" }),
    ).toContain("The workspace /no/such/folder is not a folder");
  });

  test("is searched across languages, or in the one that HSP_ROUTE names", async () => {
    const box = sandbox(typescript.files).write(python.files);
    const answer = await (await box.connect()).call("lsp_grep", { query: "charge" });
    expect(answer.split("\n").slice(0, 3)).toEqual([
      "[basedpyright+tsc textDocument/definition]",
      "[0] function charge — shop/pay.py:L4 — refs 2 — samples L4,L10",
      "[1] function charge — shop/pay.ts:L3 — refs 2 — samples L3,L9",
    ]);
    const one = await box.connect({ env: { HSP_ROUTE: "typescript" } });
    expect(rows(await one.call("lsp_refs", { target: "charge" }))).toEqual(["shop/pay.ts:L3", "shop/pay.ts:L9"]);
    expect(await one.call("lsp_grep", { query: "Cart.total", pattern: "pay.*" })).toMatch(
      /\]\n\[\d\] method total — shop\/cart.ts:L9 Cart::total — refs 2 in 2 files/,
    );
  });
});

describe("an answer is bounded", () => {
  test("for a name used 5,000 times, once in a minified line, and the rest can be fetched", async () => {
    const box = sandbox({
      "a.ts": `export function f() {}\n${"f();\n".repeat(4998)}`,
      "b.ts": `import * as a from "./a";${"0;".repeat(5000)}a.f();${"0;".repeat(5000)}\n`,
    });
    const { call } = await box.connect();
    expect(await call("lsp_refs", { target: "f" })).toMatch(
      /refs 5000 in 2 files\n[^!]*\n\.\.\. \+4900 more refs; raise max_refs to unfold, or pass offset 100\.$/,
    );
    const longest = await call("lsp_refs", { target: "f", max_refs: 5000 });
    expect(longest.length).toBeLessThanOrEqual(20_000);
    expect(longest).toMatch(
      new RegExp(`\\+${5000 - rows(longest).length} more refs; pass offset ${rows(longest).length}\\.$`),
    );
    expect((await call("lsp_refs", { target: "f", offset: 4999 })).split("\n").at(-1)).toMatch(
      /^ {2}\[\d+\] L1 ….{0,160}a\.f\(\);.{0,160}…$/,
    );
  });

  test("for 3,000 errors, which come before any warning", async () => {
    const box = sandbox({ "a.py": `1 == 2\n${"missing_name()\n".repeat(3000)}` });
    const answer = await (await box.connect()).call("lsp_diagnostics", { file_path: "a.py" });
    expect(answer).toMatch(
      /^\[.*\n3000 errors, 1 warning in 1 of 1 file\na.py\n {2}\(d0\) L2 error [\s\S]*\+2901 more diagnostics; pass offset 100\.\n/,
    );
    expect(answer.length).toBeLessThanOrEqual(20_000);
  });
});

test("lsp_grep's requests grow with the symbols, not the hits", async () => {
  const uses = (name) =>
    Array.from({ length: 50 }, (_, id) => [
      `${name}${id}.ts`,
      `import { hit } from "./${name}";\n${"hit();\n".repeat(9)}`,
    ]);
  const box = sandbox({
    ...Object.fromEntries([...uses("a"), ...uses("b")]),
    "tsconfig.json": "{}",
    "a.ts": "export function hit() {}\n",
    "b.ts": "export function hit() {}\n",
  });
  const { call } = await box.connect();
  expect((await call("lsp_grep", { query: "hit" })).match(/refs \d+/g)).toEqual(["refs 501", "refs 501"]);
  const counts = /requests: (.*)/.exec(await call("lsp_session"))[1].match(/\d+/g);
  expect(counts.reduce((sum, count) => sum + Number(count), 0)).toBeLessThanOrEqual(8);
});

test("the shell has every tool, with its exit statuses", async () => {
  const box = sandbox(typescript.files).write({ "port.ts": 'export const port: number = "80";\n' });
  const { stdout: help } = await box.hsp(["--help"]);
  for (const name of await names(await box.connect())) expect(help).toContain(`\n  ${name.slice(4)}`);
  const outcome = async (...args) => {
    const { status, stdout, stderr } = await box.hsp(args);
    return [status, rows(stdout), stderr.split("\n")[0]];
  };
  expect(await outcome("refs", "charge", "--no-include-declaration", "--max-refs", "5")).toEqual([
    0,
    ["shop/pay.ts:L9"],
    "",
  ]);
  expect(await outcome("diagnostics", "shop")).toEqual([0, [], ""]);
  expect(await outcome("diagnostics", "--file-path", "port.ts")).toEqual([1, ["port.ts:L1"], ""]);
  expect(await outcome("refs", "nothing")).toEqual([1, [], expect.stringContaining("No symbol nothing")]);
  expect(await outcome("refs", "charge", "--max-refs", "many")).toEqual([
    2,
    [],
    "lsp_refs: argument max_refs must be integer",
  ]);
  expect(await outcome("refs", "--bogus")).toEqual([2, [], "error: unknown option '--bogus'"]);
  expect(await outcome("regs")).toEqual([2, [], "error: unknown command 'regs'"]);
});

test("HSP answers about itself", async () => {
  const answer = await (await sandbox().connect({ cwd: REPOSITORY })).call("lsp_calls", {
    target: "dispatch",
    file_path: "core/runtime/dispatch.ts",
    direction: "in",
  });
  expect(answer).toMatch(/method call — core\/runtime\/runtime.ts:L\d+ Runtime::call/);
});
