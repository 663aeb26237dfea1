import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { processTree } from "../../../core/os/processes.ts";
import { hostBox } from "../../support/hosts.ts";
import { REPOSITORY, rows, TOOLS } from "../../support/sandbox.ts";

const PI = path.join(TOOLS, "hosts/pi/node_modules/@earendil-works/pi-coding-agent/dist/index.js");
const TSC = [process.execPath, path.join(REPOSITORY, "node_modules/typescript/bin/tsc"), "--lsp", "--stdio"];

/** Loads the extension with pi's own loader, in this process, which has only the sandbox's variables meanwhile. */
async function loadInPi(box) {
  for (const name of Object.keys({ ...process.env, ...box.env })) vi.stubEnv(name, box.env[name]);
  const { discoverAndLoadExtensions } = await import(pathToFileURL(PI).href);
  const { extensions, errors } = await discoverAndLoadExtensions([REPOSITORY], box.root, path.join(box.home, "agent"));
  expect(errors).toEqual([]);
  const [{ tools, commands, handlers }] = extensions;
  const emit = (name, event = {}) => handlers.get(name)[0](event, { cwd: box.root });
  onTestFinished(async () => {
    await emit("session_shutdown");
    vi.unstubAllEnvs();
  });
  return {
    tools,
    emit,
    call: async (name, args, signal) =>
      (await tools.get(name).definition.execute("1", args, signal, undefined, { cwd: box.root })).content[0].text,
    /** Runs /lsp, and returns what it told the user. */
    async lsp(args, custom) {
      const said = [];
      const ui = { notify: (text) => said.push(text), setStatus() {}, custom };
      await commands.get("lsp").handler(args, { cwd: box.root, hasUI: args !== "" || custom !== undefined, ui });
      return said.join("\n");
    },
  };
}

const settings = (lsp) => JSON.stringify({ lsp });
const children = async () => (await processTree(process.pid)).filter(({ parent }) => parent === process.pid).length;

test("the tools, their order of execution, their errors and cancellation", async () => {
  const box = hostBox().write({ "a.toy": "word\n" });
  const stuck = { command: [process.execPath, "-e", "process.stdin.resume()"], extensions: [".toy"] };
  box.write({ "../home/.pi/lsp-client.json": settings({ stuck }) });
  const pi = await loadInPi(box);
  const { tools } = await (await box.connect()).client.listTools();
  expect([...pi.tools.keys()]).toEqual(tools.map(({ name }) => name));
  expect(["lsp_refs", "lsp_confirm"].map((name) => pi.tools.get(name).definition.executionMode)).toEqual([
    "parallel",
    "sequential",
  ]);
  expect(rows(await pi.call("lsp_refs", { symbol: "charge", file_path: "pay.ts" }))).toEqual([
    "shop/pay.ts:L3",
    "shop/pay.ts:L9",
  ]);
  await expect(pi.call("lsp_outline", { file_path: "none.ts" })).rejects.toThrow("No file none.ts");

  const cancel = new AbortController();
  const waiting = pi.call("lsp_diagnostics", { file_path: "a.toy" }, cancel.signal);
  await expect.poll(() => pi.lsp("status"), { timeout: 30_000 }).toContain("server stuck — starting");
  cancel.abort();
  await expect(waiting).rejects.toThrow("abort");
  await expect.poll(() => pi.lsp("status"), { timeout: 30_000 }).not.toContain("server stuck — starting");
});

test("/lsp and its subcommands", async () => {
  const box = hostBox();
  const made = box.path("installed");
  const install = {
    hint: "by hand",
    run: ["node", "-e", "require('fs').writeFileSync(process.argv[1], '', { mode: 0o755 })", made],
  };
  box.configure("routes/toy.yaml", {
    schemaVersion: 1,
    language: "Toy",
    files: { "*.toy": "toy" },
    chain: ["toy-ls"],
    servers: { "toy-ls": { command: [made], install } },
  });
  const pi = await loadInPi(box);
  expect(await pi.lsp("")).toBe("HSP: 0 servers");

  let view;
  const closed = vi.fn();
  const shown = pi.lsp(
    "",
    (create) =>
      new Promise((resolve) => (view = create({ requestRender() {} }, {}, {}, closed.mockImplementation(resolve)))),
  );
  expect(await pi.lsp("warmup typescript")).toContain("tsc is running");
  await expect
    .poll(() => view.render(30), { timeout: 30_000 })
    .toContainEqual(expect.stringContaining("server tsc — ready"));
  expect(Math.max(...view.render(30).map((line) => line.length))).toBe(30);
  view.handleInput("\u001b[B");
  expect(closed).not.toHaveBeenCalled();
  view.handleInput("\u001b");
  expect(await shown).toBe("");

  expect(await pi.lsp("")).toBe("HSP: 1 server (tsc ready)");
  expect(await pi.lsp("install toy-ls")).toContain("Installed toy-ls");
  expect(await pi.lsp("install goplz")).toContain("Did you mean gopls?");
  expect(await pi.lsp("warmup gopls")).toContain("has no files for gopls");
  expect(await pi.lsp("install")).toContain("/lsp install <id>");
});

test("servers from lsp-client.json: the user's at once, the project's once it is trusted", async () => {
  const box = hostBox();
  const entry = { command: TSC, extensions: [".ts"] };
  box.write({
    "../home/.pi/lsp-client.json": `\uFEFF${settings({ low: entry, users: { ...entry, priority: 5 }, half: { extensions: [".x"] } })}`,
    ".pi/lsp-client.json": settings({ projects: entry }),
  });
  const pi = await loadInPi(box);
  const answerer = async () => /^\[(\S+)/.exec(await pi.call("lsp_diagnostics", { file_path: "tax.ts" }))[1];
  expect(await answerer()).toBe("users");
  expect(await pi.lsp("status")).toMatch(
    /until you run `hsp trust`.*\n.*half is not used: it needs command and extensions/,
  );
  await box.hsp(["trust", "--yes"]);
  expect(await answerer()).toBe("projects");

  box.write({
    ".pi/lsp-client.json": "{",
    "../home/.pi/lsp-client.json": settings({ typescript: { disabled: true } }),
  });
  expect(await answerer()).not.toMatch(/tsc|users|projects/);
  expect(await pi.lsp("status")).toContain(`${box.path(".pi/lsp-client.json")} is not used`);
});

test("reloads leave no process, client or listener behind", async () => {
  const box = hostBox();
  await import(pathToFileURL(PI).href);
  const census = async () => [
    await children(),
    ...["SIGINT", "SIGTERM", "SIGHUP", "exit"].map((name) => process.listenerCount(name)),
  ];
  const before = await census();
  for (let round = 0; round < 3; round++) {
    const pi = await loadInPi(box);
    expect(await census(), "loading alone").toEqual(before);
    await pi.emit("session_start");
    await pi.call("lsp_refs", { target: "charge" });
    expect(await pi.lsp("status")).toContain("1 client");
    await pi.emit("session_shutdown", { reason: "reload" });
    expect(await census()).toEqual(before);
  }
});
