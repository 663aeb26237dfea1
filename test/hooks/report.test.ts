import { renameSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { python, typescript } from "../support/languages.ts";
import { eventually } from "../support/processes.ts";
import { rows, sandbox } from "../support/sandbox.ts";
import { BAD_PORT, caller, shop, TAX } from "./shop.ts";

describe("what is reported", () => {
  test("errors in the edited file, in five files that it broke, and a count of the rest", async () => {
    const { box, agent } = await shop(Object.assign({}, ...[1, 2, 3, 4, 5, 6].map(caller)));
    const row = (id) =>
      `shop/a/c${id}.ts\n  (d${id + 1}) L4 error Expected 2 arguments, but got 1. [ts 2554]\n    tax.addTax(0);`;
    expect(await agent.write(TAX[0], box.read(TAX[0]).replace(TAX[1], TAX[2]) + BAD_PORT)).toBe(
      [
        "[hsp] Your change was applied, and introduced 8 errors in 8 files:",
        "shop/tax.ts\n  (d0) L4 error Type 'string' is not assignable to type 'number'. [ts 2322]",
        `    ${BAD_PORT.trim()}`,
        ...[0, 1, 2, 3, 4].map(row),
        "... +2 more errors, 2 more files; lsp_diagnostics lists them.",
        "lsp_fix with a row's handle lists the fixes for it.",
      ].join("\n"),
    );
  });

  test("an error that somebody else has mended, and that the agent then brings back", async () => {
    const { box, agent } = await shop();
    const original = box.read(TAX[0]);
    const first = rows(await agent.replace(...TAX));
    expect(first).toHaveLength(1);
    expect(await agent.hook("session.stop")).toBe("");
    box.write({ [TAX[0]]: original });
    expect(rows(await agent.replace(...TAX))).toEqual(first);
  });

  test("a comment above 25 old warnings, an old error and a hint causes none of them", async () => {
    const old = `def unused(parameter):\n    return 1\n\n\nport: int = "80"\n${"port == 1\n".repeat(25)}`;
    const box = sandbox(python.files, PATIENT).write({ "shop/old.py": old });
    const connection = await box.connect();
    const agent = agentIn(box, { connection });
    expect(await agent.write("shop/old.py", `# A note.\n${old}`)).toBe("");
    expect(await connection.call("lsp_diagnostics", { file_path: "old.py" })).toContain("1 error, 25 warnings");
    expect(await agent.write("shop/old.py", `# A note.\n${old}port == 2\n`), "a new warning").toBe("");
    expect(rows(await agent.write("shop/old.py", `host: int = "80"\n${old}`))).toEqual(["shop/old.py:L1"]);
  });

  test("a flood of long errors stays far below the hosts' limits", async () => {
    const names = Array.from({ length: 300 }, (_, index) => `${"x".repeat(500)}${index};`);
    const { agent } = await shop();
    const report = await agent.write("shop/flood.ts", names.join("\n"));
    expect(report).toContain("introduced 300 errors in 1 file");
    expect(report).toContain(`... +${300 - rows(report).length} more errors;`);
    expect(report.length).toBeLessThan(6000);
  });

  test("one report for a batch, and none for what the batch mended", async () => {
    const { agent } = await shop();
    const batched = { batched: true };
    expect(await agent.replace(...TAX, batched)).toBe("");
    expect(await agent.replace("shop/a/c0.ts", "addTax(0)", "addTax(0, 1)", batched)).toBe("");
    expect(await agent.write("shop/port.ts", BAD_PORT, batched)).toBe("");
    expect(rows(await agent.hook("tool.batch"))).toEqual(["shop/port.ts:L1"]);
    expect(await agent.hook("tool.batch")).toBe("");
  });

  test("a lost default export and a name that is still spelled lead to their users", async () => {
    const { agent } = await shop({
      "shop/rate.ts": "export default function rate() {\n  return 1;\n}\n",
      "shop/user.ts": 'import other from "./rate";\nother();\n',
    });
    expect(rows(await agent.replace("shop/rate.ts", "export default", "export"))).toEqual(["shop/user.ts:L1"]);
    const report = await agent.replace("shop/cart.ts", "function total", "function sum");
    expect(rows(report)).toEqual(["shop/cart.ts:L10", "shop/pay.ts:L1"]);
  });

  test("files with CRLF, a byte-order mark and odd names", async () => {
    const name = "shop/(é t)/[1] $x.ts";
    const { box, agent } = await shop({ [name]: `\uFEFF${BAD_PORT}export const a = 1;\n`.replaceAll("\n", "\r\n") });
    const note = () => box.write({ [name]: box.read(name).replace("export", "// é\r\nexport") });
    expect(await agent.shell("./note", note)).toBe("");
    expect(await agent.replace(name, "a = 1", "a: string = 1")).toMatch(/1 error in 1 file:\n.+\$x\.ts\n.+ L3 error/);
  });

  test("a route without a server uses its checker", async () => {
    const { agent } = await shop({ "data.json": '{ "a": 1 }\n' });
    expect(await agent.replace("data.json", "1", "2")).toBe("");
    expect(rows(await agent.replace("data.json", "2", "2 3"))).toEqual(["data.json:L1"]);
    expect(await agent.write("data.json", '\n{ "a": 2 3 }\n')).toBe("");
  });

  test.each(["a submodule", "a folder of repositories"])("edits and commands in %s", async (layout) => {
    const box = sandbox(
      {
        "tsconfig.json": "{}",
        "lib/tax.ts": "export const tax = 1;\n",
        "app/pay.ts": 'import { tax } from "../lib/tax";\nexport const due: number = tax;\n',
      },
      PATIENT,
    );
    for (const folder of layout === "a submodule" ? ["lib"] : ["lib", "app"])
      for (const args of [["init"], ["add", "."], ["commit", "-m", "commit"]]) box.git("-C", folder, ...args);
    if (layout === "a submodule") {
      box.git("init");
      box.git("submodule", "add", "./lib", "lib");
      box.git("submodule", "absorbgitdirs");
      box.commit();
    }
    const agent = agentIn(box, { connection: await box.connect(), cwd: box.path("lib") });
    expect(rows(await agent.replace("lib/tax.ts", "1", '"1"'))).toEqual(["app/pay.ts:L2"]);
    const script = () => box.write({ "app/pay.ts": `${box.read("app/pay.ts")}${BAD_PORT}` });
    expect(rows(await agent.shell("./generate", script))).toEqual(["app/pay.ts:L3"]);
  });

  test("each agent is told once what trust would add", async () => {
    const { box, connection, agent } = await shop();
    const servers = { builder: { command: [process.execPath, "-e", "0"], runsProjectCode: true } };
    box.configure("routes/built.yaml", {
      schemaVersion: 1,
      language: "Built",
      files: { "*.built": "built" },
      chain: ["builder"],
      servers,
    });
    const line = /^\[hsp\] [^\n]*builder[^\n]*hsp trust[^\n]*$/;
    expect(await agent.replace(TAX[0], "* 2", "* 3")).toBe("");
    expect(await agent.write("a.built", "one\n")).toMatch(line);
    expect(await agent.write("b.built", "two\n")).toBe("");
    expect(await agentIn(box, { connection, session_id: "other" }).write("c.built", "three\n")).toMatch(line);
  });

  test("libraries and files outside any project start nothing", async () => {
    const { box, connection, agent } = await shop();
    expect(await agent.write("node_modules/x/index.ts", BAD_PORT)).toBe("");
    expect(await agent.write(path.join(box.home, "scratch.ts"), BAD_PORT)).toBe("");
    expect(await agent.write("notes.txt", "text")).toBe("");
    expect(await connection.call("lsp_session")).toContain("no servers running");
  });

  test.each(["HSP_EDIT_DIAGNOSTICS", "HSP_HOOKS"])("%s=off", async (variable) => {
    const { connection, agent } = await shop({}, { [variable]: "off" });
    expect(await agent.replace(...TAX)).toBe("");
    expect(await connection.call("lsp_session")).not.toContain("server tsc");
  });
});

describe("shell commands", () => {
  test("one that only looks is never blamed, and one that may write always is", async () => {
    const { box, agent } = await shop();
    let serial = 0;
    const blamed = async (command) =>
      (await agent.shell(command, () => box.write({ [`shop/port${serial++}.ts`]: BAD_PORT }))) !== "";
    for (const command of ["ls -la", "cd shop && git diff | wc -l", "rg total; find . -name '*.ts'"])
      expect(await blamed(command), command).toBe(false);
    for (const command of [
      "ls > a",
      "ls && make",
      "ls & make",
      "ls $(make)",
      "ls\nmake",
      "find . -delete",
      "git diff --output=a",
      "lsof",
    ])
      expect(await blamed(command), command).toBe(true);
  });

  test.each([true, false])("against the text from just before (in a repository: %s)", async (inRepository) => {
    const box = sandbox(typescript.files, PATIENT).write(caller(0));
    if (inRepository) box.commit();
    box.write({ "shop/cart.ts": box.read("shop/cart.ts") + BAD_PORT });
    const agent = agentIn(box, { connection: await box.connect() });
    const report = await agent.shell("./codemod", () =>
      box.write({
        "shop/cart.ts": `\n${box.read("shop/cart.ts")}`,
        [TAX[0]]: box.read(TAX[0]).replace(TAX[1], TAX[2]),
      }),
    );
    expect(rows(report)).toEqual(["shop/a/c0.ts:L4"]);
    expect(await agent.shell("./nothing", () => {})).toBe("");
  });

  test.each([
    ["ts", typescript, BAD_PORT],
    ["py", python, 'port: int = "80"\n'],
  ])("a moved .%s file breaks its importers, and keeps its old errors", async (extension, language, error) => {
    const box = sandbox(language.files, PATIENT);
    box.write({ [language.cart]: box.read(language.cart) + error }).commit();
    const agent = agentIn(box, { connection: await box.connect() });
    const report = await agent.shell("mv", () =>
      renameSync(box.path(language.cart), box.path(`shop/bag.${extension}`)),
    );
    expect(rows(report), report).toEqual([`${language.pay}:L1`]);
  });
});

describe("in a shared checkout", () => {
  async function pair() {
    const { box, agent } = await shop();
    return { box, agent, other: agentIn(box, { connection: await box.connect(), session_id: "other" }) };
  }

  test("an agent is not blamed for an edit that another makes during its command", async () => {
    const { agent, other } = await pair();
    const told = await agent.shell("./slow", async () => expect(rows(await other.replace(...TAX))).toHaveLength(1));
    expect(rows(told)).toEqual([]);
    expect(rows(await agent.replace("shop/a/c0.ts", "use0", "used0"))).toEqual([]);
  });

  test("nor for another's command, or what a person changed between its calls", async () => {
    const { box, agent, other } = await pair();
    const write = () => box.write({ "shop/port.ts": BAD_PORT });
    const told = await agent.shell("./slow", async () =>
      expect(rows(await other.shell("echo > shop/port.ts", write))).toEqual(["shop/port.ts:L1"]),
    );
    expect(rows(told)).toEqual([]);
    expect(await agent.replace(TAX[0], "* 2", "* 3")).toBe("");
    box.write({ "shop/a/c0.ts": box.read("shop/a/c0.ts") + BAD_PORT });
    expect(await agent.shell("./nothing", () => {})).toBe("");
    expect(await agent.replace(TAX[0], "* 3", "* 4")).toBe("");
  });

  test("nor for another's lsp_confirm, which tells its own errors", async () => {
    const { box, agent } = await pair();
    const connection = await box.connect();
    const other = agentIn(box, { connection, session_id: "third" });
    await other.hook("prompt");
    await connection.call("lsp_rename", { target: "checkout", new_name: "charge2" });
    const confirm = async () => {
      await connection.call("lsp_confirm");
      box.write({ "shop/port.ts": BAD_PORT });
    };
    const told = await agent.shell("./slow", async () =>
      expect(rows(await other.around("mcp__hsp__lsp_confirm", {}, confirm))).toEqual([]),
    );
    expect(rows(told)).toEqual([]);
  });

  test("nor for another's error in a file whose report is still to come", async () => {
    const { box, agent, other } = await pair();
    await agent.replace("shop/cart.ts", "items.length", "items.size", { batched: true });
    await other.write("shop/cart.ts", box.read("shop/cart.ts") + BAD_PORT);
    expect(rows(await agent.hook("tool.batch"))).toEqual(["shop/cart.ts:L3"]);
  });
});

describe("late results", () => {
  const IMPATIENT = { HSP_HOOK_BUDGET_MS: "0" };

  test.each([
    ["through MCP", true, "auto"],
    ["as commands", false, "auto"],
    ["as commands with no broker", false, "off"],
  ])("arrive once with a later hook, %s", async (_, throughMcp, HSP_BROKER) => {
    const { box, connection } = await shop({}, { ...IMPATIENT, HSP_BROKER });
    const agent = agentIn(box, throughMcp ? { connection } : {});
    expect(await agent.replace(...TAX)).toBe("");
    const report = await agent.nextReport();
    expect(report).toContain("Your earlier change");
    expect(rows(report)).toEqual(["shop/a/c0.ts:L4"]);
    expect(await agent.hook("prompt")).toBe("");
  });

  test.each([
    ["through MCP", true],
    ["as commands", false],
  ])("their check does not restart a broker that was stopped, %s", async (_, throughMcp) => {
    const { box, connection } = await shop({}, IMPATIENT);
    const servers = { stuck: { command: [process.execPath, "-e", "process.stdin.resume()"] } };
    box.configure("routes/stuck.yaml", {
      schemaVersion: 1,
      language: "Stuck",
      files: { "*.stuck": "stuck" },
      chain: ["stuck"],
      servers,
    });
    const runner = () => JSON.parse(box.read("../state/hsp/reports/session.json")).run.runner;
    await agentIn(box, throughMcp ? { connection } : {}).write("a.stuck", "text\n");
    await eventually(async () =>
      expect([runner(), await connection.call("lsp_session")]).toEqual([
        expect.any(Number),
        expect.stringMatching(/stuck.*starting/),
      ]),
    );
    await box.hsp(["broker", "stop"]);
    await eventually(() => expect(runner()).toBeUndefined());
    expect((await box.hsp(["broker", "stop"])).stdout).toBe("No broker is running.\n");
  });

  test("are dropped if they were mended meanwhile, by anyone", async () => {
    const { box, connection, agent } = await shop({ ...caller(1) }, IMPATIENT);
    await agent.replace(...TAX);
    await connection.call("lsp_diagnostics");
    box.write({ "shop/a/c0.ts": box.read("shop/a/c0.ts").replace("addTax(0)", "addTax(0, 1)") });
    expect(rows(await agent.nextReport())).toEqual(["shop/a/c1.ts:L4"]);

    await agent.write("shop/port.ts", BAD_PORT);
    await connection.call("lsp_diagnostics");
    await agent.write("shop/port.ts", "export const host: string = 80;\n");
    expect(await agent.nextReport()).toMatch(/1 (more )?error in 1 file.+'number' is not assignable/s);
  });

  test("a server that never starts holds up no other language, and sends nobody back to work", async () => {
    const { box, connection, agent } = await shop({}, { HSP_HOOK_BUDGET_MS: "300" });
    const servers = { stuck: { command: [process.execPath, "-e", "process.stdin.resume()"] } };
    box.configure("routes/toy.yaml", {
      schemaVersion: 1,
      language: "Toy",
      files: { "*.toy": "toy" },
      chain: ["stuck"],
      servers,
    });
    await agent.write("a.toy", "one", { batched: true });
    await agent.replace(...TAX, { batched: true });
    expect(rows(await agent.nextReport())).toEqual(["shop/a/c0.ts:L4"]);
    expect(await connection.call("lsp_session")).toContain("server stuck — starting");
    expect(await agent.send("session.stop")).toBe("");
  });

  test("an agent that stops is sent back for errors that it has not heard of", async () => {
    const { agent } = await shop();
    await agent.replace(...TAX, { batched: true });
    expect(JSON.parse(await agent.send("session.stop", { turn_id: "1" }))).toEqual({
      decision: "block",
      reason: expect.stringContaining("shop/a/c0.ts"),
    });
    expect(await agent.send("session.stop")).toBe("");
  });

  test.each([
    ["Read", { file_path: TAX[0] }],
    ["Bash", { command: "cd shop && sed -n 1,9p tax.ts" }],
  ])("reading a file with %s starts its server", async (tool, input) => {
    const { connection, agent } = await shop();
    expect(await agent.around(tool, input, () => {})).toBe("");
    await expect.poll(() => connection.call("lsp_session"), { timeout: 60_000 }).toMatch(/server tsc — ready.+1 open/);
  });
});
