import { hash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/processes.ts";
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

test("1,000 events from eight writers are each there once, in order, and start no broker", async () => {
  const box = repository({ HSP_BROKER: "on" });
  await postTogether(box, 125);
  expect(existsSync(box.env.HSP_BROKER_SOCKET)).toBe(false);
});

test("eight writers get past a lock that a killed one left", () => {
  const box = repository();
  return postTogether(box, 25, async (count) => {
    if (count === 50) await eventually(() => writeFileSync(`${box.journal}.lock`, "", { flag: "wx" }));
  });
});

test("the event of a writer that was killed in mid-write counts once", async () => {
  const box = repository();
  // It dies between its write to the journal and that to the board, with the lock held.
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
  const env = { NODE_OPTIONS: `--require ${box.path("../crash.cjs")}` };
  expect(await inShell(box, "ann", { env }).log("ask", "--message", "Once?")).toBe("");
  expect([`${box.journal}.died`, `${box.journal}.lock`].every(existsSync)).toBe(true);
  const ann = await connected(box, "ann");
  expect(await ann.log()).toContain("questions 1");
  expect(await ann.log("ask", { message: "Twice?" })).toMatch(/^Q2 is open/);
  expect(eventsIn(box.journal).map(({ ref }) => ref)).toEqual(["Q1", "Q2"]);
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

test("a journal and a board that version 0.1.0 wrote open whole", async () => {
  const box = repository({ HSP_BUS_LOG: "" });
  const id = hash("sha256", box.root).slice(0, 12);
  const journal = path.join(box.env.XDG_STATE_HOME, "hsp", "bus", `project-${id}.jsonl`);
  // The sample is moved here, and to the present, so that its ticket has not lapsed.
  const shift = Date.now() - Date.parse("2026-12-31T16:39:51Z");
  const sample = (suffix) =>
    readFileSync(path.join(import.meta.dirname, "samples", `0.1.0.jsonl${suffix}`), "utf8")
      .replaceAll("<root>", box.root)
      .replaceAll("<repository>", id)
      .replace(/2026-12-31T[\d:.]+Z/g, (time) => new Date(Date.parse(time) + shift).toISOString())
      .replace(/(?<="seen":)\d+/g, (time) => Number(time) + shift);
  const [events, board] = [sample(""), sample(".board")];
  box.write({ [journal]: events, [`${journal}.board`]: board });
  const bob = await connected(box, "bob");
  // Only the board knows that bob has heard of the ticket.
  expect(await bob.read("src/cart.ts")).toBe("");
  expect((await bob.log("journal")).split("\n")).toEqual([
    "E1 ann started",
    'E2 ann took ticket T1 "Split the cart" on src',
    'E3 ann asked Q1 "Who owns totals?" on symbols total',
    'E4 bob (you) replied to Q1 "Été: I do"',
    "E5 bob (you) edited src/cart.ts",
    "E6 ann ran node passed",
    'E7 bob (you) noted "Done" on src/cart.ts',
  ]);
  expect(await bob.log()).toMatch(/tickets 1\n.*T1.*\nquestions 1\n.*Q1.*1 reply/);
  expect(await bob.log("ask", { message: "Next?" })).toMatch(/^Q2 /);
  expect(readFileSync(journal, "utf8").slice(0, events.length)).toBe(events);
});
