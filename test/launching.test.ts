import path from "node:path";
import { describe, expect, test } from "vitest";
import { go, python, typescript } from "./support/languages.ts";
import { REPOSITORY, rows, sandbox } from "./support/sandbox.ts";
import { toySandbox } from "./support/toy.ts";

const SCRIPTED = path.join(import.meta.dirname, "support", "scripted-server.mjs");
const BASEDPYRIGHT = path.join(REPOSITORY, "node_modules/basedpyright/langserver.index.js");
const TOY = { "a.toy": "def total\n", "b.toy": "total\n" };

/** Programs by name in a folder that is put first on PATH. */
function install(box, folder, programs) {
  for (const [name, body] of Object.entries(programs)) box.write({ [`../${folder}/${name}`]: `#!/bin/sh\n${body}\n` });
  box.env.PATH = `${box.path(`../${folder}`)}${path.delimiter}${box.env.PATH}`;
  return box;
}
const toy = (script = {}) => `exec node "${SCRIPTED}" '${JSON.stringify(script)}'`;
const headerOf = async (box, env, tool = "lsp_refs", args = { target: "total", file_path: "a.toy" }) =>
  (await (await box.connect({ env })).call(tool, args)).split("\n")[0];

describe("a server that cannot run", () => {
  const HOVER = ["lsp_goto", { target: "pay.go:L7:C14", mode: "type" }];

  test("because it is missing is named, with the way to install it", async () => {
    const { text } = await (await sandbox(go.files).connect()).attempt(...HOVER);
    expect(text).toContain(
      "gopls is not installed (gopls was not found). To install: go install golang.org/x/tools/gopls@latest",
    );
  });

  test("because it is a shim that fails is told apart, and the next copy on PATH is used", async () => {
    const shim = { gopls: "echo \"error: 'gopls' is not installed for this toolchain\" >&2; exit 1" };
    const box = install(sandbox(go.files), "shims", shim);
    expect((await (await box.connect()).attempt(...HOVER)).text).toMatch(
      /gopls does not start: \S+shims\/gopls exited with status 1\sstderr: error: 'gopls' is not installed/,
    );
    const second = install(install(sandbox(TOY), "real", { "toy-ls": toy() }), "shims", { "toy-ls": "exit 1" });
    expect(await headerOf(second, { LSP_SERVERS: "toy-ls" })).toBe("[toy-ls textDocument/references]");
  });

  test("because it is installed only in the project runs once the project is trusted", async () => {
    const box = sandbox(python.files, { LSP_SERVERS: "ty" }).write({
      ".venv/bin/ty": `#!/bin/sh\nexec node "${BASEDPYRIGHT}" --stdio\n`,
    });
    const args = ["goto", "pay.py:L6:C12", "--mode", "type"];
    const { stdout, stderr } = await box.hsp(args);
    expect(stdout + stderr).toMatch(/ty is installed only in this project \(\S+.venv\/bin\/ty\), which is not trusted/);
    await box.hsp(["trust", "--yes"]);
    expect((await box.hsp(args)).stdout).toContain("[ty textDocument/typeDefinition]");
  });

  test("is not mistaken for the project's or the system's own tsc", async () => {
    const box = install(sandbox(typescript.files), "old", { tsc: "echo 'unknown option --lsp' >&2; exit 1" });
    expect(rows(await (await box.connect()).call("lsp_refs", { target: "charge" }))).toHaveLength(2);
  });
});

describe("the explicit chain", () => {
  const twoServers = () =>
    install(sandbox(TOY), "bin", {
      "lean-ls": toy({ hides: ["references"] }),
      "full-ls": toy(),
      "new-ls": toy(),
      "picky-ls": `[ "$1" = "a b" ] && ${toy()}`,
    });

  test("comes from LSP_SERVERS, or else from LSP_COMMAND and its fallbacks", async () => {
    const box = twoServers();
    expect(await headerOf(box, { LSP_SERVERS: 'absent-ls; lean-ls;picky-ls "a b"', LSP_COMMAND: "full-ls" })).toBe(
      "[picky-ls textDocument/references]",
    );
    const fallbacks = {
      LSP_COMMAND: "absent-ls",
      LSP_FALLBACK_COMMAND: "lean-ls",
      LSP_FALLBACK_2_COMMAND: "picky-ls",
      LSP_FALLBACK_2_ARGS: "'a b'",
    };
    expect(await headerOf(box, fallbacks)).toBe("[picky-ls textDocument/references]");
    expect(await headerOf(box, fallbacks, "lsp_outline", { file_path: "a.toy" })).toBe(
      "[lean-ls textDocument/documentSymbol]",
    );
    expect(rows(await (await box.connect({ env: fallbacks })).call("lsp_refs", { target: "total" }))).toEqual([
      "a.toy:L1",
      "b.toy:L1",
    ]);
  });

  test("is reordered by LSP_PREFER and rewritten by LSP_REPLACE", async () => {
    const box = twoServers();
    const env = { LSP_SERVERS: "lean-ls;full-ls", LSP_PREFER: "textDocument/documentSymbol=full-ls" };
    expect(await headerOf(box, env, "lsp_outline", { file_path: "a.toy" })).toBe(
      "[full-ls textDocument/documentSymbol]",
    );
    expect(await headerOf(box, { ...env, LSP_REPLACE: "full-ls=new-ls" }, "lsp_outline", { file_path: "a.toy" })).toBe(
      "[new-ls textDocument/documentSymbol]",
    );
  });

  test("LSP_REPLACE also swaps a route's server", async () => {
    const box = install(sandbox(python.files), "bin", { ty: "exit 1" });
    expect(
      await (await box.connect({ env: { LSP_REPLACE: "ty=basedpyright-langserver" } })).call("lsp_refs", {
        target: "charge",
      }),
    ).toMatch(/^\[basedpyright .*\nfunction charge/);
  });

  test("keeps a known server's settings and language, and with HSP_ROUTER off is all there is", async () => {
    const box = sandbox(typescript.files).write({ "loose.py": "def untyped(value):\n    return value\n" });
    const env = { LSP_SERVERS: "basedpyright-langserver --stdio" };
    const { call } = await box.connect({ env });
    expect(await call("lsp_diagnostics", { file_path: "loose.py" })).toContain("No diagnostics for loose.py.");
    expect(await call("lsp_refs", { target: "charge" })).toContain("[tsc ");
    const { text } = await (await box.connect({ env: { ...env, HSP_ROUTER: "off" } })).attempt("lsp_goto", {
      target: "pay.ts:L5:C10",
      mode: "type",
    });
    expect(text).toContain("No server is configured for TypeScript and JavaScript");
  });

  test("LSP_PROJECT_MARKERS marks roots, and LSP_WARMUP_PATTERNS opens files in them", async () => {
    const box = install(
      sandbox({
        "app/BUILD.bazel": "",
        "app/src/a.toy": "def total\n",
        "app/b.toy": "",
        "app/c.toy": "",
        "app/d.toy": "",
      }).commit(),
      "bin",
      { "full-ls": toy() },
    );
    const { call } = await box.connect({
      env: {
        LSP_SERVERS: "full-ls",
        LSP_PROJECT_MARKERS: ".git,BUILD*",
        LSP_WARMUP_PATTERNS: "*.{toy,x}",
        LSP_WARMUP_MAX_FILES: "2",
      },
    });
    await call("lsp_outline", { file_path: "a.toy" });
    expect(await call("lsp_session")).toMatch(/server full-ls — ready — \S+\/app — .* 3 open documents/);
  });

  test.each([
    [true, 2],
    [false, 1],
  ])("a manifest's warm-up with onStart %s leaves %i documents open", async (onStart, count) => {
    const route = { warmup: { globs: ["b.toy"], onStart } };
    const { call } = await toySandbox(() => ({ toy: {} }), { route }).connect();
    await call("lsp_outline", { file_path: "a.toy" });
    expect(await call("lsp_session")).toContain(` ${count} open document`);
  });

  test.each([
    [{ HSP_BROKER: "maybe" }, 'HSP_BROKER is "maybe"; it must be auto, on or off.'],
    [{ HSP_ROUTER: "2" }, 'HSP_ROUTER is "2"; it must be on or off.'],
    [{ LSP_PREFER: "ty" }, 'LSP_PREFER is "ty"; it must be a comma list of method=command.'],
    [{ LSP_WARMUP_MAX_FILES: "lots" }, 'LSP_WARMUP_MAX_FILES is "lots"; it must be a number from 0.'],
    [{ HSP_ROUTE: "pyhton" }, 'HSP_ROUTE is "pyhton", which is no route. Use python.'],
  ])("%j is refused with its cause", async (env, message) => {
    expect(await (await sandbox({}, env).connect()).fail("lsp_refs", { target: "a" })).toBe(message);
  });
});

test.each([
  [{}, "1"],
  [{ workspace: { workspaceFolders: false } }, "none"],
])("with the capabilities %j, the number of folders that a server is given is %s", async (capabilities, count) => {
  const box = toySandbox(() => ({ toy: { capabilities } }));
  await (await box.connect()).call("lsp_outline", { file_path: "a.toy" });
  expect(box.logged("folders").map(({ rest }) => rest)).toEqual([count]);
});
