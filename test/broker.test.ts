import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { typescript } from "./support/languages.ts";
import { descendants, eventually, isRunning, pidsIn, untilGone } from "./support/processes.ts";
import { rows, sandbox } from "./support/sandbox.ts";
import { toySandbox } from "./support/toy.ts";

const REFERENCES = "textDocument/references";
const METHOD = { target: "Cart.total" };
const METHOD_ROWS = ["shop/cart.ts:L9", "shop/pay.ts:L5"];
const TOTAL = { target: "total" };
const BOTH = ["a.toy:L1", "b.toy:L1"];

const pidsOf = async (agent) => pidsIn(await agent.call("lsp_session"));

describe("sharing", () => {
  test("bare hsp, the tool list and status start nothing", async () => {
    const box = sandbox(typescript.files);
    const agent = await box.connect();
    await agent.client.listTools();
    expect(await agent.call("lsp_session")).toContain("broker not running");
    expect(await box.hsp([])).toMatchObject({ status: 0, stdout: expect.stringContaining("broker not running") });
    expect(descendants(agent.pid)).toEqual([]);
  });

  test("agents share a server whatever their own variables, and status shows it to agents and people", async () => {
    const box = sandbox(typescript.files);
    const agents = await Promise.all(
      ["ada", "bo"].map((id) =>
        box.connect({ env: { HSP_AGENT_ID: id, API_KEY: `secret-${id}` }, cwd: id === "bo" ? "shop" : "." }),
      ),
    );
    for (const { call } of agents) await call("lsp_refs", METHOD);
    const status = await agents[0].call("lsp_session");
    expect(status).toMatch(
      new RegExp(
        `^broker pid \\d+ — \\d+ MB — 2 clients — socket ${box.env.HSP_BROKER_SOCKET}\nlog ${box.home}/state/hsp/broker.log$`,
        "m",
      ),
    );
    expect(status).toMatch(
      /^server tsc — ready — \S+project — pid \d+ — [1-9]\d* MB — 2 open documents — used \d+ s ago\n {2}command: .*tsc --lsp --stdio\n {2}clients: ada, bo\n {2}answers: .*textDocument\/references\n {2}requests: .*textDocument\/references 2/m,
    );
    expect(status).not.toContain("secret");
    expect(pidsIn((await box.hsp([])).stdout)).toEqual(pidsIn(status));
    expect(pidsIn(status).servers).toHaveLength(1);
    expect(statSync(box.env.HSP_BROKER_SOCKET).mode & 0o077).toBe(0);
  });

  test("the default socket is in a private folder, and does not depend on variables that hosts strip", async () => {
    const box = toySandbox(() => ({ toy: {} }));
    Object.assign(box.env, { HSP_BROKER_SOCKET: "", HOME: box.home });
    await box.hsp(["refs", "total"], { env: { XDG_RUNTIME_DIR: box.home, TMPDIR: box.home } });
    const [, socket] = /socket (\S+)/.exec((await box.hsp([])).stdout);
    expect(statSync(path.dirname(socket)).mode & 0o777).toBe(0o700);
  });

  test("a worktree nested in a checkout has a server and answers of its own", async () => {
    const box = sandbox(typescript.files).commit();
    box.git("worktree", "add", "-q", "trees/fix");
    box.write({ "trees/fix/shop/more.ts": 'import { Cart } from "./cart";\nnew Cart().total();\n' });
    const [outer, inner] = await Promise.all([box.connect(), box.connect({ cwd: "trees/fix" })]);
    expect(rows(await outer.call("lsp_refs", METHOD))).toEqual(METHOD_ROWS);
    expect(rows(await inner.call("lsp_refs", { ...METHOD, file_path: "shop/cart.ts" }))).toEqual([
      "shop/cart.ts:L9",
      "shop/more.ts:L2",
      "shop/pay.ts:L5",
    ]);
    expect(await inner.call("lsp_session")).toContain(`workspace ${box.path("trees/fix")}\n`);
    const before = await pidsOf(outer);
    expect(before.servers).toHaveLength(2);
    await inner.call("lsp_session", { action: "stop" });
    expect((await pidsOf(outer)).servers).toEqual([before.servers[0]]);
  });

  test("handles carry over between one agent's shell commands, and never to another agent", async () => {
    const box = sandbox(typescript.files);
    const as = (id, ...args) => box.hsp(args, { env: { HSP_AGENT_ID: id } });
    const together = await Promise.all([as("ada", "refs", "Cart.total"), as("ada", "refs", "charge")]);
    expect(together.flatMap(({ stdout }) => stdout.match(/\[\d+\]/g)).sort()).toEqual(["[0]", "[1]", "[2]", "[3]"]);
    expect((await as("ada", "goto", /\[\d+\]/.exec(together[1].stdout)[0])).stdout).toContain(
      "function charge — shop/pay.ts:L3",
    );
    expect((await as("ada", "symbol", "L3")).stdout).toContain("function charge");
    expect(await as("bo", "goto", "[0]")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("never given to this agent"),
    });
    expect(await (await box.connect()).fail("lsp_goto", { target: "[0]" })).toContain("never given to this agent");
  });

  test("lsp_session warms, restarts and stops servers, and adds roots", async () => {
    const box = sandbox(typescript.files).write({
      "../other/.git/HEAD": "",
      "../other/fee.ts": "export const fee = 1;\n",
    });
    const agent = await box.connect();
    expect(await agent.call("lsp_session", { action: "warm" })).toBe(
      "[hsp]\ntsc is running in ., with 4 files opened.",
    );
    const [first] = (await pidsOf(agent)).servers;
    const [second] = pidsIn(await agent.call("lsp_session", { action: "restart", server: "tsc" })).servers;
    expect([isRunning(first), isRunning(second)]).toEqual([false, true]);
    expect(await agent.call("lsp_session", { action: "stop", server: "ty" })).toContain(
      "No server named ty is running",
    );
    expect(await agent.call("lsp_session", { action: "stop" })).toBe(`[hsp]\nserver tsc — stopped — ${box.root}`);
    expect(isRunning(second)).toBe(false);
    expect(await agent.fail("lsp_refs", { target: "fee" })).toContain("No symbol fee");
    await agent.call("lsp_session", { action: "add", path: "../other" });
    expect(rows(await agent.call("lsp_refs", { target: "fee" }))).toEqual([`${box.path("../other/fee.ts")}:L1`]);
  });

  test("LSP_DEVTOOLS adds a read-only view of the registry and of recent traffic", async () => {
    const { call, client } = await sandbox(typescript.files, { LSP_DEVTOOLS: "on" }).connect();
    expect((await client.listTools()).tools.find(({ name }) => name === "lsp_devtools").annotations.readOnlyHint).toBe(
      true,
    );
    await call("lsp_refs", METHOD);
    expect(await call("lsp_devtools")).toMatch(
      /broker pid \d+[\s\S]*tools \d+: .*lsp_refs[\s\S]*textDocument\/references answered \d+ ms/,
    );
  });
});

describe("recovery", () => {
  test("at rest, a killed server and then a killed broker cost no answer and leave no process", async () => {
    const box = sandbox(typescript.files);
    const agents = await Promise.all([box.connect(), box.connect(), box.connect()]);
    const allAnswer = async (expected) => {
      for (const answer of await Promise.all(agents.map(({ call }) => call("lsp_refs", METHOD))))
        expect(rows(answer)).toEqual(expected);
      const pids = await pidsOf(agents[0]);
      expect(pids.servers).toHaveLength(1);
      return { ...pids, family: descendants(pids.broker) };
    };
    const first = await allAnswer(METHOD_ROWS);
    process.kill(first.servers[0], "SIGKILL");
    const second = await allAnswer(METHOD_ROWS);
    expect(second.broker).toBe(first.broker);
    await untilGone(first.family);
    process.kill(second.broker, "SIGKILL");
    box.write({ "shop/pay.ts": `\n${box.read("shop/pay.ts")}` });
    expect((await allAnswer(["shop/cart.ts:L9", "shop/pay.ts:L6"])).broker).not.toBe(second.broker);
    await untilGone(second.family);
  });

  test.each(["server", "broker"])("in mid-request, a killed %s costs no answer", async (victim) => {
    const box = toySandbox((gate) => ({
      toy: { script: { stubborn: true, gates: { [REFERENCES]: gate("answer") } } },
    }));
    const agents = await Promise.all([box.connect(), box.connect(), box.connect()]);
    const answers = agents.map(({ call }) => call("lsp_refs", TOTAL));
    await box.untilLogged(REFERENCES, 3);
    const { broker, servers } = await pidsOf(agents[0]);
    const family = descendants(broker);
    process.kill(victim === "server" ? servers[0] : broker, "SIGKILL");
    await untilGone(family);
    box.release("answer");
    for (const answer of await Promise.all(answers)) expect(rows(answer)).toEqual(BOTH);
    expect(box.logged("start")).toHaveLength(2);
  });

  test("a stale socket is taken over", async () => {
    const box = toySandbox(() => ({ toy: {} }), { env: { HSP_BROKER: "on" } });
    const abandon = 'require("net").createServer().listen(process.argv[1], () => process.kill(process.pid, "SIGKILL"))';
    expect(() => execFileSync(process.execPath, ["-e", abandon, box.env.HSP_BROKER_SOCKET])).toThrow();
    expect(statSync(box.env.HSP_BROKER_SOCKET).isSocket()).toBe(true);
    expect(rows(await (await box.connect()).call("lsp_refs", TOTAL))).toEqual(BOTH);
  });

  test.each([
    [
      "is too long",
      (box) => path.join(box.home, `${"x".repeat(120)}.sock`),
      /socket path has \d+ bytes, and the system allows 103/,
    ],
    ["holds a file of the user's", (box) => box.path("a.toy"), /a.toy exists and is not a socket of yours/],
    ["cannot be made", (box) => box.path("a.toy/broker.sock"), /folder .* cannot be made \(E\w+\)/],
  ])("a socket path that %s is explained, and auto works without it", async (_, socket, reason) => {
    const box = toySandbox(() => ({ toy: {} }));
    const env = { HSP_BROKER_SOCKET: socket(box) };
    expect(await (await box.connect({ env: { ...env, HSP_BROKER: "on" } })).fail("lsp_refs", TOTAL)).toMatch(reason);
    const { call } = await box.connect({ env });
    expect(rows(await call("lsp_refs", TOTAL))).toEqual(BOTH);
    expect(await call("lsp_session")).toMatch(new RegExp(`in this process, not shared: .*${reason.source}`));
  });

  test("state and cache folders that cannot be written cost no answer, and HSP says so", async () => {
    const box = toySandbox(() => ({ toy: {} }), { env: { HSP_BROKER: "on" } });
    const env = { XDG_STATE_HOME: box.path("a.toy/state"), XDG_CACHE_HOME: box.path("a.toy/cache") };
    const { status, stdout, stderr } = await box.hsp(["refs", "total"], { env });
    expect([status, rows(stdout)]).toEqual([0, BOTH]);
    expect(stderr).toMatch(/handles will not work in later commands.*cannot be written \(ENOTDIR\)/);
    expect((await box.hsp([])).stdout).toMatch(/broker.log \(cannot be written: ENOTDIR; set HSP_BROKER_LOG\)/);
  });

  test("a broker of another build is never asked for an answer", async () => {
    const box = toySandbox(() => ({ toy: {} }), { env: { HSP_BROKER: "on" } });
    const socket = path.join(box.home, "older.sock");
    const asked = new Set();
    const older = createServer((stream) => {
      const connection = createMessageConnection(stream, stream);
      connection.onRequest((method) => asked.add(method) && { build: "older" });
      connection.listen();
    }).listen(socket);
    onTestFinished(() => older.close());
    expect(await (await box.connect({ env: { HSP_BROKER_SOCKET: socket } })).fail("lsp_refs", TOTAL)).toContain(
      "is of another HSP build",
    );
    expect([...asked]).toEqual(["hello"]);
  });
});

describe("lifetime", () => {
  test.each(["end of input", "SIGINT", "SIGTERM", "SIGKILL"])(
    "without a broker, a stubborn server and its child end with HSP on %s",
    async (how) => {
      const box = toySandbox(() => ({ toy: { script: { stubborn: true } } }), { env: { HSP_BROKER: "off" } });
      const agent = await box.connect();
      await agent.call("lsp_refs", TOTAL);
      const family = [agent.pid, ...descendants(agent.pid)];
      expect(family).toContain(Number(box.logged("child")[0].rest));
      if (how === "end of input") agent.client.transport._process.stdin.end();
      else process.kill(agent.pid, how);
      await untilGone(family);
    },
  );

  test("with every client killed, nothing runs once the idle time has passed", async () => {
    const box = toySandbox(() => ({ toy: { script: { stubborn: true } } }), {
      env: { HSP_BROKER_IDLE_TTL_SECONDS: "2" },
    });
    const agents = await Promise.all([box.connect(), box.connect()]);
    await Promise.all(agents.map(({ call }) => call("lsp_refs", TOTAL)));
    const { broker } = await pidsOf(agents[0]);
    const family = [broker, ...descendants(broker), box.logged("start")[0].pid];
    for (const { pid } of agents) process.kill(pid, "SIGKILL");
    await untilGone(family);
    expect(statSync(box.env.HSP_BROKER_SOCKET, { throwIfNoEntry: false })).toBeUndefined();
  });

  test("a server is never evicted while it is in use, and is once it is idle", async () => {
    const servers = (gate) => ({ toy: { script: { gates: { [REFERENCES]: gate("answer") } } } });
    const box = toySandbox(servers, {
      env: { HSP_BROKER_IDLE_TTL_SECONDS: "1" },
      files: { "idle.ts": "export const idle = 1;\n" },
    });
    const agent = await box.connect();
    const answer = agent.call("lsp_refs", TOTAL);
    const { pid } = await box.untilLogged(REFERENCES);
    // A server that was used later is evicted first, which shows that the idle time has passed.
    await agent.call("lsp_refs", { target: "idle" });
    await eventually(async () => expect((await pidsOf(agent)).servers).toEqual([pid]));
    box.release("answer");
    expect(rows(await answer)).toEqual(BOTH);
    await untilGone([pid]);
    expect(rows(await agent.call("lsp_refs", TOTAL))).toEqual(BOTH);
  });

  test.each([
    [200, { maxOpenFiles: null }],
    [500, {}],
  ])(
    "four agents that touch 2,000 files beside a large build folder leave one server with %i documents open",
    async (open, tsc) => {
      const many = (folder, count) =>
        Array.from({ length: count }, (_, id) => [
          `${folder}/d${id % 4}/f${id}.ts`,
          `export const value${id} = ${id};\n`,
        ]);
      const box = sandbox({
        ...Object.fromEntries([...many("src", 2000), ...many("build", 3000)]),
        ".gitignore": "build/\n",
        "tsconfig.json": '{ "include": ["src"] }',
      });
      box.configure("routes/typescript.yaml", { servers: { tsc } });
      const agents = await Promise.all([0, 1, 2, 3].map(() => box.connect()));
      const answers = await Promise.all(
        agents.map(({ call }, index) => call("lsp_outline", { file_path: `src/d${index}`, limit: 1 })),
      );
      for (const answer of answers) expect(answer).toContain("500 symbols in 500 files");
      const status = await agents[0].call("lsp_session");
      expect(pidsIn(status).servers).toHaveLength(1);
      expect(status).toContain(`${open} open documents`);
      expect(status).toContain("2002 files");
    },
  );

  test("the log is bounded", async () => {
    const box = toySandbox(() => ({ toy: {} })).write({ "../broker.log": "x".repeat(2 ** 20 + 1) });
    await box.hsp(["refs", "total"], { env: { HSP_BROKER_LOG: box.path("../broker.log") } });
    expect(readFileSync(box.path("../broker.log"), "utf8")).toMatch(
      /^\S+ \d+ broker listens on .*\n.* toy started in .*\n$/,
    );
  });
});
