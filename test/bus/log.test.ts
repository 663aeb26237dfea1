import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually } from "../support/processes.ts";
import { dedent } from "../support/sandbox.ts";
import { connected, eventsIn, inShell, notice, repository, started } from "./agents.ts";

test.each(["on", "off"])("a question is answered and settled into a digest, with the broker %s", async (mode) => {
  const box = repository({ HSP_BROKER: mode });
  const [ann, bob] = await Promise.all([connected(box, "ann"), connected(box, "bob")]);
  await bob.read("src/cart.ts");
  expect(await ann.log("ask", { message: "May I split it?", files: "cart.ts", timeout: "5s" })).toMatch(
    /^Q1 is open for 5s\./,
  );
  expect(await bob.hook("prompt")).toBe(
    notice('ann asked Q1 "May I split it?" on src/cart.ts; answer with lsp_log action=reply id=Q1'),
  );
  await bob.log("reply", { id: "q1", message: "After my edit." });
  await bob.edited("src/cart.ts");
  await bob.edited("docs/guide.md");
  await ann.log("ask", { message: "Anyone?" });
  await eventually(async () => expect(await bob.log("weather")).toContain("expired, ready to settle, 1 reply"));
  const [digest, open] = (await ann.log("settle")).split(/\n(?=ann \(you\) asked Q2)/);
  expect(digest).toBe(
    dedent(`
      Q1 settled: ann (you) asked Q1 "May I split it?" on src/cart.ts
        replies 1
          bob replied to Q1 "After my edit."
        moved in its scope 1
          bob edited src/cart.ts`),
  );
  expect(open).toMatch(/open for \w+, 0 replies$/);
  expect(await ann.log("settle")).toMatch(/^No expired questions\./);
  expect(await ann.hook("prompt")).toBe("");
  expect(await bob.log("settle", { id: "Q1" })).toContain('bob (you) replied to Q1 "After my edit."');
});

test("the asker gets the digest of a question that another agent settled", async () => {
  const box = repository();
  const [ann, bob] = await Promise.all([connected(box, "ann"), connected(box, "bob")]);
  await ann.log("ask", { message: "Ready?", timeout: 0 });
  await bob.log("reply", { id: "1", message: "Yes." });
  await bob.log("settle");
  expect(await ann.hook("prompt")).toBe(
    notice('bob replied to Q1 "Yes."', "bob settled Q1; for the digest, lsp_log action=settle id=Q1"),
  );
  expect(await ann.log("settle")).toContain('bob replied to Q1 "Yes."');
  expect(await ann.log("settle")).toBe("No expired questions.");
});

test("tickets are started, joined, replaced and released, and the weather shows them", async () => {
  const box = repository();
  const [ann, bob] = await Promise.all([connected(box, "ann"), connected(box, "bob")]);
  expect(await ann.log("ticket", { message: "Split cart", files: "src/*.ts, lib/été 1.ts" })).toMatch(
    /^ann \(you\) took ticket T1 "Split cart" on src, lib\/été 1\.ts\n/,
  );
  expect(await bob.log("ticket", { message: "split  CART" })).toMatch(
    /^bob \(you\) took ticket T1 "Split cart" on src, lib\/été 1\.ts\nYou have joined ann\./,
  );
  expect(await bob.log("ticket", { message: "Guide", files: "docs" })).toContain("It replaces your ticket T1.");
  await bob.edited("src/pay.ts");
  await bob.log("note", { message: "CI is red" });
  await ann.hook("prompt");
  expect(await ann.log()).toBe(
    dedent(`
      agents 2
        ann (you)
        bob
      tickets 2
        ann (you) took ticket T1 "Split cart" on src, lib/été 1.ts
        bob took ticket T2 "Guide" on docs
      overlap 1
        src/pay.ts — bob (edit), ann (ticket)
      notes 1
        bob noted "CI is red"`),
  );
  expect(await ann.log("ticket", { message: "" })).toBe('ann (you) released ticket T1 "Split cart"');
  expect(await ann.log("ticket")).toMatch(/^You hold no ticket\./);
  expect(await ann.log("ticket", { id: "T2" })).toContain("You have joined bob.");
  expect((await box.hsp([])).stdout).toMatch(/^tickets 2\n {2}bob took ticket T2 "Guide" on docs/m);
});

test("recent lists what others did, and journal lists everything", async () => {
  const box = repository();
  const [ann, bob] = await Promise.all([connected(box, "ann"), connected(box, "bob")]);
  expect(await ann.log("journal")).toBe("No events.");
  await bob.hook("session.start");
  await bob.log("event", { message: "deployed", symbols: "total" });
  await bob.edited("src/pay.ts");
  await ann.log("note", { message: "mine" });
  expect(await ann.log("recent")).toBe('E2 bob logged "deployed" on symbols total\nE3 bob edited src/pay.ts');
  expect(await ann.log("recent", { files: "src" })).toBe("E3 bob edited src/pay.ts");
  expect(await ann.log("recent", { symbols: "total" })).toMatch(/^E2 [^\n]*$/);
  expect(await ann.log("journal", { limit: 2 })).toBe(
    '... earlier events; raise limit to unfold.\nE3 bob edited src/pay.ts\nE4 ann (you) noted "mine"',
  );
  expect(eventsIn(box.journal)[2]).toMatchObject({
    version: 1,
    id: 3,
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    agent: "bob",
    kind: "edit",
    files: ["src/pay.ts"],
    symbols: [],
    message: "",
    head: box.git("rev-parse", "HEAD").trim(),
  });
});

test("bad input is refused with its cause, and records nothing", async () => {
  const box = repository({}, { "a/x.ts": "", "b/x.ts": "" });
  const ann = await connected(box, "ann");
  const refusals = [
    [{ action: "note", message: "x".repeat(2001) }, "2001 characters, past the limit of 2000"],
    [{ action: "note", message: " " }, "needs message"],
    ...["soon", "-5s", "3 days", "25h", "1.2.3", "5m!"].map((timeout) => [
      { action: "ask", message: "?", timeout },
      `timeout is "${timeout}"; it must be a duration`,
    ]),
    [{ action: "reply", message: "yes" }, "needs the question's id. No question is open."],
    [{ action: "reply", message: "yes", id: "Q9" }, "There is no question Q9."],
    [{ action: "settle", id: "third" }, 'id is "third"'],
    [{ action: "ticket", id: "T9" }, "Nobody holds a ticket T9."],
    [{ action: "ticket", message: "m", files: "../elsewhere.ts" }, "is outside the worktree"],
    [{ action: "ticket", message: "m", files: "x.ts" }, "x.ts matches 2 files"],
    [{ action: "note", message: "m", files: "f,".repeat(201) }, "past the limit of 200 paths"],
    [{ action: "note", message: "m", symbols: "s".repeat(201) }, "symbols is past the limit"],
  ];
  for (const [args, cause] of refusals) expect(await ann.fail("lsp_log", args)).toContain(cause);
  expect(existsSync(box.journal)).toBe(false);
  expect((await box.hsp(["log", "ask", "--message", "?", "--timeout", "soon"])).status).toBe(2);
});

test("hsp watch follows the bus, and shows a ticket lapse", async () => {
  const box = repository();
  const ann = await connected(box, "ann");
  await ann.log("ticket", { message: "Split cart" });
  const [text, json] = [started(box, "eye", ["watch"]), started(box, "eye", ["watch", "--json"])];
  await eventually(() => expect(text.stdout).toContain("agents 1\n  ann"));
  await inShell(box, "bob").log("note", "--message", "hello");
  await ann.client.close();
  await eventually(() =>
    expect(text.stdout.replace(/ \d\d:\d\d:\d\d/g, "")).toMatch(
      /E1 ann took ticket T1 .*\nE2 bob noted "hello"\nE3 ann lost ticket T1: its process ended\n$/,
    ),
  );
  await eventually(() => expect(json.stdout.trim().split("\n").map(JSON.parse)).toEqual(eventsIn(box.journal)));
  text.child.kill("SIGINT");
  expect(await text.status).toBe(0);
});

test("bare hsp and the devtools show the bus without starting or writing anything", async () => {
  const box = repository({ LSP_DEVTOOLS: "1" });
  expect((await box.hsp([])).stdout).toContain(`bus ${box.journal}\nNo agent is active.`);
  const ann = await connected(box, "ann");
  expect(await ann.call("lsp_devtools", { view: "bus" })).toContain(`journal ${box.journal}\nNo agent is active.`);
  expect([box.journal, `${box.journal}.board`, box.env.HSP_BROKER_SOCKET].filter(existsSync)).toEqual([]);
  await ann.log("note", { message: "hello" });
  expect(await ann.call("lsp_devtools", { view: "bus" })).toMatch(/E1 .* ann \(you\) noted "hello"/);
});
