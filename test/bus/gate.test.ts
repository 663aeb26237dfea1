import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually } from "../support/processes.ts";
import { connected, eventsIn, inShell, repository, started } from "./agents.ts";

const TOUCH = ["run", "--", "node", "-e", "require('fs').writeFileSync(process.env.HSP_AGENT_ID + '.ran', '')"];

async function waiting(box, id) {
  const run = started(box, id, TOUCH);
  await eventually(() => expect(run.stderr).toContain("waiting at the build gate"));
  expect(existsSync(box.path(`${id}.ran`))).toBe(false);
  return run;
}

async function passes(box, id, options = {}, flags = []) {
  const env = { HSP_BUILD_GATE_TIMEOUT: "0" };
  const { status } = await inShell(box, id, { ...options, env }).hsp(["run", ...flags, "--", "node", "-e", "0"]);
  expect([0, 124]).toContain(status);
  return status === 0;
}

/** Moves an agent's last sign of life into the past. */
function silence(box, id, minutes) {
  const board = JSON.parse(readFileSync(`${box.journal}.board`, "utf8"));
  board.agents.find((agent) => agent.id === id).seen -= minutes * 60_000;
  writeFileSync(`${box.journal}.board`, JSON.stringify(board));
}

test("hsp run passes on input, output and status, and records the result", async () => {
  const box = repository();
  const ann = inShell(box, "ann");
  const script = "console.error(process.argv[1]); process.stdin.pipe(process.stdout); process.exitCode = 3";
  expect(await ann.hsp(["run", "--", "node", "-e", script, "a b; $HOME"], "in")).toEqual({
    status: 3,
    stdout: "in",
    stderr: "a b; $HOME\n",
  });
  expect(eventsIn(box.journal)).toMatchObject([{ agent: "ann", kind: "run", message: "node failed with status 3" }]);
  expect(await ann.hsp(["run", "--", "no-such"])).toMatchObject({
    status: 127,
    stderr: expect.stringContaining("no-such was not found"),
  });
  expect((await ann.hsp(["run"])).status).toBe(2);
  const run = started(box, "ann", ["run", "node", "-e", "console.log('up'); setInterval(() => {}, 1000)"]);
  await eventually(() => expect(run.stdout).toBe("up\n"));
  run.child.kill("SIGTERM");
  expect(await run.status).toBe(143);
  expect(existsSync(box.env.HSP_BROKER_SOCKET)).toBe(false);
});

test.each(["on", "off"])("the gate waits for a ticket and opens on its release, with the broker %s", async (mode) => {
  const box = repository({ HSP_BROKER: mode });
  const ann = await connected(box, "ann");
  await ann.log("ticket", { message: "Split cart", files: "src/cart.ts" });
  const run = await waiting(box, "bob");
  expect(run.stderr).toContain('ann took ticket T1 "Split cart" on src/cart.ts');
  expect(await ann.log()).toContain("bob — waiting at the build gate");
  await ann.log("ticket");
  expect(await run.status).toBe(0);
  expect(eventsIn(box.journal).map(({ kind }) => kind)).toEqual(["ticket", "release", "run"]);
});

test("at its timeout hsp run exits 124 without running, and a hook lets the command through with a word", async () => {
  const box = repository({ HSP_BUILD_GATE_TIMEOUT: "300ms" });
  await inShell(box, "ann").log("ticket", "--message", "Split cart");
  const bob = inShell(box, "bob");
  const { status, stderr } = await bob.hsp(TOUCH);
  expect(status).toBe(124);
  expect(stderr).toContain("the command was not run: the build gate stayed shut for 300ms");
  expect(await bob.willRun("npm test")).toMatch(/^This command waited 300ms .*\n {2}ann took ticket T1 "Split cart"/);
  expect(await bob.willRun("ls")).toBe("");
  const malformed = await inShell(box, "bob", { env: { HSP_BUILD_GATE_TIMEOUT: "soon" } }).hsp(TOUCH);
  expect(malformed.status).toBe(2);
  expect(malformed.stderr).toContain('HSP_BUILD_GATE_TIMEOUT is "soon"; it must be a duration');
  expect(existsSync(box.path("bob.ran"))).toBe(false);
});

test("when every holder waits, all of them go", async () => {
  const box = repository();
  const [ann, , cy] = await Promise.all(
    ["ann", "bob", "cy"].map(async (id) => {
      const agent = await connected(box, id);
      await agent.log("ticket", { message: `Work of ${id}` });
      return agent;
    }),
  );
  const hook = ann.willRun("cargo build");
  const run = await waiting(box, "bob");
  await eventually(async () => expect(await cy.log()).toContain("ann — waiting at the build gate"));
  expect(await cy.willRun("go test ./...")).toBe("");
  expect([await hook, await run.status]).toEqual(["", 0]);
  expect(await passes(box, "bob")).toBe(false);
});

test("a ticket lapses when its holder is killed", async () => {
  const box = repository();
  const ann = await connected(box, "ann");
  await ann.log("ticket", { message: "Split cart" });
  const run = await waiting(box, "bob");

  expect(await passes(box, "cy")).toBe(false);
  process.kill(ann.pid, "SIGKILL");
  expect(await run.status).toBe(0);
  expect(eventsIn(box.journal).map(({ kind }) => kind)).toEqual(["ticket", "lapse", "run"]);
});

test("a waiter that is killed or cancelled no longer counts as waiting", async () => {
  const box = repository();
  const [ann, bob] = await Promise.all([connected(box, "ann"), connected(box, "bob")]);
  await ann.log("ticket", { message: "Split cart" });
  const run = await waiting(box, "cy");
  run.child.kill("SIGKILL");
  await run.status;
  expect(await ann.log()).not.toContain("waiting");
  const cancel = new AbortController();
  const build = { kind: "tool.before", tool_name: "Bash", tool_input: { command: "make" } };
  const hook = bob.attempt("hsp_hook", build, { signal: cancel.signal }).catch(() => {});
  await eventually(async () => expect(await ann.log()).toContain("bob — waiting"));
  cancel.abort();
  await hook;
  await eventually(async () => expect(await ann.log()).not.toContain("waiting"));
});

test("a ticket ends with its session or its subagent, and lapses after long silence", async () => {
  const box = repository();
  const [ann, shell] = [await connected(box, "ann"), inShell(box, "sh")];
  const holders = async () => [...(await ann.log()).matchAll(/^ {2}(\S+).* took ticket/gm)].map(([, id]) => id);
  await ann.log("ticket", { message: "Mine" });
  for (const id of ["sub1", "sub2"]) await ann.hook("subagent.start", { agent_id: id });
  for (const id of ["ann/sub1", "ann/sub2", "hooked", "sh"]) await inShell(box, id).log("ticket", "--message", id);
  expect(await holders()).toEqual(["ann", "ann/sub1", "ann/sub2", "hooked", "sh"]);
  await ann.hook("subagent.stop", { agent_id: "sub1" });
  await inShell(box, "hooked").hook("session.end");
  silence(box, "sh", 14);
  expect(await holders()).toEqual(["ann", "ann/sub2", "sh"]);
  await shell.log();
  silence(box, "sh", 14);
  for (const id of ["ann", "ann/sub2"]) silence(box, id, 16);
  expect(await holders()).toEqual(["ann", "sh"]);
  silence(box, "sh", 2);
  expect(await holders()).toEqual(["ann"]);
  expect(await ann.log("recent", { limit: 1 })).toContain("sh lost ticket T5: silent for over 15m");
});

test("a subagent does not wait for a parent that is waiting for it", async () => {
  const box = repository({ HSP_BUILD_GATE_TIMEOUT: "0" });
  const ann = await connected(box, "ann");
  const bySubagent = (kind, name, input) => ann.hook(kind, { agent_id: "sub", tool_name: name, tool_input: input });
  await ann.log("ticket", { message: "Split cart", files: "src/pay.ts" });
  await ann.edited("src/cart.ts");
  await bySubagent("subagent.start");
  expect(await bySubagent("tool.after", "Read", { file_path: "src/cart.ts" })).toBe("");
  expect(await bySubagent("tool.before", "Bash", { command: "npm test" })).toBe("");
  await ann.edited("src/cart.ts");
  expect(await bySubagent("tool.before", "Bash", { command: "npm test" })).toMatch(/Split cart.*ann edited src/s);
});

test("a command waits only for tickets over the project that it runs in or names", async () => {
  const box = repository({}, { "web/package.json": "{}", "web/src/a.ts": "", "api/go.mod": "", "api/main.go": "" });
  const [ann, bob] = await Promise.all([
    connected(box, "ann"),
    connected(box, "bob", { env: { HSP_BUILD_GATE_TIMEOUT: "0" } }),
  ]);
  await ann.log("ticket", { message: "Handlers", files: "api/main.go" });
  expect(await passes(box, "bob", { cwd: "web/src" })).toBe(true);
  expect(await passes(box, "bob", { cwd: "api" })).toBe(false);
  expect(await passes(box, "bob", {}, ["--files", "web"])).toBe(true);
  expect(await bob.willRun("cd web && npm test")).toBe("");
  expect(await bob.willRun("cd web && make -C ../api")).toContain("Handlers");
  const inWeb = { cwd: box.path("web"), tool_name: "Bash", tool_input: { command: "npm test" } };
  expect(await bob.hook("tool.before", inWeb)).toBe("");
  box.write({ "package.json": "{}" });
  expect(await bob.willRun("cd web && npm test")).toContain("Handlers");
});

test("hooks tell a build from text that only mentions one", async () => {
  const box = repository({ HSP_BUILD_GATE_TIMEOUT: "0" });
  const [ann, bob] = await Promise.all([connected(box, "ann"), connected(box, "bob")]);
  await ann.log("ticket", { message: "Split cart" });
  const builds = [
    "npm run test:unit",
    "CI=1 timeout 60 ./node_modules/.bin/vitest run 2>&1 | tail -5",
    "# it's time\necho start\r\nmake -j4",
    "(cd src && cargo \\\n  test)",
    "bash -lc 'go build ./...'",
    'for x in a b; do pytest "$x"; done',
    "cat > f <<'EOF'\nit's text\nEOF\ntsc",
  ];
  const others = [
    "echo npm test",
    "git commit -m 'fix\nmake it work; npm test'",
    "cat > notes <<EOF\nmake tea\nEOF",
    "ls # && make",
    "tsc --version",
    "npm testify",
    "makeself x",
    "echo ${",
    "",
  ];
  const held = [];
  for (const command of [...builds, ...others]) if (await bob.willRun(command)) held.push(command);
  expect(held).toEqual(builds);
});
