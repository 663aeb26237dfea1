import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, pidsIn } from "../support/processes.ts";
import { connected, eventsIn, inShell, repository } from "./agents.ts";

/** Eight processes post `each` notes at once. Checks that every one is there once, under its id, in the order sent. */
async function postTogether(box, each, afterPost = () => {}) {
  const writers = await Promise.all(Array.from({ length: 8 }, (_, index) => connected(box, `w${index}`)));
  const acknowledged = [];
  await Promise.all(
    writers.map(async (writer, index) => {
      for (let count = 0; count < each; count++) {
        const message = `${index}:${count}`;
        acknowledged.push({ id: Number(/^E(\d+)/.exec(await writer.log("note", { message }))[1]), message });
        await afterPost(acknowledged.length, writer);
      }
    }),
  );
  const events = eventsIn(box.journal).map(({ id, message }) => ({ id, message }));
  expect(events).toEqual(acknowledged.sort((a, b) => a.id - b.id));
  expect(events.map(({ id }) => id)).toEqual(Array.from({ length: 8 * each }, (_, index) => index + 1));
  for (const index of writers.keys())
    expect(events.map(({ message }) => message).filter((message) => message.startsWith(`${index}:`))).toEqual(
      Array.from({ length: each }, (_, count) => `${index}:${count}`),
    );
}

test("1,000 events from eight writers are each there once, in order, though the broker is killed again and again", async () => {
  const box = repository({ HSP_BROKER: "on" });
  const killed = new Set();
  await postTogether(box, 125, async (count, writer) => {
    if (count % 150 !== 0) return;
    const { broker } = pidsIn(await writer.call("lsp_session"));
    if (broker && killed.size < killed.add(broker).size) process.kill(broker, "SIGKILL");
  });
  expect(killed.size).toBeGreaterThan(3);
});

test("eight writers share the journal with no broker, and get past a lock that a killed one left", () => {
  const box = repository({ HSP_BROKER: "off" });
  return postTogether(box, 25, async (count) => {
    if (count === 50) await eventually(() => writeFileSync(`${box.journal}.lock`, "", { flag: "wx" }));
  });
});

test("an event that was written but never acknowledged is not written again", async () => {
  const box = repository({ HSP_BROKER: "on" });
  // The first broker dies between its write to the journal and its answer, with the lock held.
  const crash = `
    const fs = require("node:fs"), append = fs.appendFileSync;
    fs.appendFileSync = (file, text, ...rest) => {
      append(file, text, ...rest);
      if (file === process.env.HSP_BUS_LOG && !fs.existsSync(file + ".died")) {
        fs.writeFileSync(file + ".died", "");
        process.kill(process.pid, "SIGKILL");
      }
    };`;
  box.write({ "../crash.cjs": crash });
  const ann = await connected(box, "ann", { env: { NODE_OPTIONS: `--require ${box.path("../crash.cjs")}` } });
  expect(await ann.log("ask", { message: "Once?" })).toMatch(/^Q1 is open/);
  expect(statSync(`${box.journal}.died`).isFile()).toBe(true);
  expect(eventsIn(box.journal)).toMatchObject([{ id: 1, ref: "Q1" }]);
  expect(await ann.log()).toContain("questions 1");
});

test("damage costs only the damaged line", async () => {
  const box = repository();
  const ann = await connected(box, "ann");
  await ann.log("ticket", { message: "Été" });
  await ann.log("note", { message: "two" });
  const whole = readFileSync(box.journal, "utf8");
  const [first, second] = whole.split("\n");
  const forms = {
    "a torn last line": `${whole}{"version":1,"id":3,"time":"20`,
    "no last newline": whole.trimEnd(),
    "a byte-order mark and CRLF": `\uFEFF${whole.replaceAll("\n", "\r\n")}`,
    "rubbish between": `${first}\n\n\0\0\0\nnull\n{"version":1,"id":7}\n${second}\n`,
  };
  const boards = ['{"vers', "null", '{"version":1,"last":{"event":2}}', '{"version":1,"last":7,"agents":{}}'];
  for (const [form, text] of Object.entries(forms)) {
    writeFileSync(box.journal, text);
    writeFileSync(`${box.journal}.board`, boards.pop());
    await ann.log("note", { message: "three" });
    expect(await ann.log("journal"), form).toBe(
      'E1 ann (you) took ticket T1 "Été" on the whole worktree\nE2 ann (you) noted "two"\nE3 ann (you) noted "three"',
    );
    expect(await ann.log(), form).toContain("tickets 1");
  }
  rmSync(box.journal);
  expect(await ann.log()).toBe("agents 1\n  ann (you)\nNo tickets, open questions or overlap.");
});

test("a file of an unknown version or kind is refused and left as it is, and stops no edit or command", async () => {
  const box = repository();
  const ann = await connected(box, "ann");
  const refusals = [
    [box.journal, '{"version":2,"id":1}\n{"version":2,"i', "has format version 2, and this HSP knows 1"],
    [box.journal, "# My notes\nwith no last newline", "is not a bus journal"],
    [`${box.journal}.board`, '{"version":2}', "has format version 2"],
  ];
  for (const [file, text, cause] of refusals) {
    writeFileSync(file, text);
    expect(await ann.fail("lsp_log", { action: "note", message: "m" })).toContain(`${file} ${cause}`);
    expect(await ann.edited("src/cart.ts")).toBe("");
    expect(readFileSync(file, "utf8")).toBe(text);
    rmSync(file);
  }
  mkdirSync(box.journal);
  expect(await ann.fail("lsp_log")).toContain("is not a regular file. Set HSP_BUS_LOG");
  expect((await box.hsp([])).stdout).toContain("bus not usable:");
  const blocked = inShell(box, "ann", { env: { HSP_BUS_LOG: "docs/guide.md/bus.jsonl" } });
  const run = await blocked.hsp(["run", "--", "node", "-p", "1"]);
  expect(run).toMatchObject({ status: 0, stdout: "1\n" });
  expect(run.stderr).toContain(`skipped: The bus journal ${box.path("docs/guide.md/bus.jsonl")} cannot be used`);
});

test("old events rotate out, and tickets and numbers carry on", async () => {
  const box = repository();
  const ann = await connected(box, "ann");
  await ann.log("ticket", { message: "Long haul" });
  await ann.log("ask", { message: "First?" });
  for (let round = 0; round < 2; round++) {
    const last = eventsIn(box.journal).at(-1);
    const note = (index) => ({
      ...last,
      id: last.id + index,
      kind: "event",
      message: "x".repeat(2000),
      key: undefined,
    });
    appendFileSync(box.journal, Array.from({ length: 2000 }, (_, i) => `${JSON.stringify(note(i + 1))}\n`).join(""));
    await ann.log("note", { message: `round ${round}` });
  }
  expect(await ann.log("ask", { message: "Second?" })).toMatch(/^Q2 /);
  expect(eventsIn(box.journal).map(({ id }) => id)).toEqual([4004, 4005]);
  expect(eventsIn(`${box.journal}.1`)[0].id).toBe(2003);
  expect(await ann.log("journal", { limit: 3 })).toMatch(/\nE4003 .*\nE4004 .*\nE4005 /);
  expect(await ann.log()).toContain('took ticket T1 "Long haul"');
  for (const file of [box.journal, `${box.journal}.board`]) expect(statSync(file).mode & 0o777).toBe(0o600);
});
