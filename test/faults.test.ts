import { describe, expect, test } from "vitest";
import { eventually, pidsIn, untilGone } from "./support/processes.ts";
import { rows } from "./support/sandbox.ts";
import { toySandbox } from "./support/toy.ts";

const REFERENCES = "textDocument/references";
const TOTAL = { target: "total" };
const BOTH = ["a.toy:L1", "b.toy:L1"];

describe("a server that is not ready", () => {
  test("is waited for, with progress", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { loading: gate("load") } } }));
    const { call } = await box.connect();
    const onprogress = ({ message }) => message === "toy is loading: Indexing" && box.release("load");
    const answer = await call("lsp_refs", TOTAL, { onprogress });
    expect(rows(answer)).toEqual(BOTH);
    expect(answer).not.toContain("incomplete");
  });

  test("is not waited for once it has died", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { loading: gate("load") }, timeouts: { ready: 600 } } }));
    const { call } = await box.connect();
    let isLoading = false;
    const onprogress = ({ message }) => (isLoading ||= message === "toy is loading: Indexing");
    const answer = call("lsp_refs", TOTAL, { onprogress });
    await eventually(() => expect(isLoading).toBe(true));
    process.kill(pidsIn(await call("lsp_session")).servers[0], "SIGKILL");
    await eventually(() => expect(box.logged("start")).toHaveLength(2));
    box.release("load");
    expect(rows(await answer)).toEqual(BOTH);
  });

  test("gives an answer marked incomplete at the deadline, and a whole one later", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { loading: gate("load") }, timeouts: { ready: 0.2 } } }));
    const { call } = await box.connect();
    expect((await call("lsp_refs", TOTAL)).split("\n")[1]).toBe(
      "incomplete: toy is still loading the project (Indexing); ask again shortly",
    );
    expect(await call("lsp_diagnostics", { file_path: "a.toy" })).toContain(
      "Nothing reported so far in a.toy; that is not final.",
    );
    box.release("load");
    await eventually(async () => expect(await call("lsp_refs", TOTAL)).not.toContain("incomplete"));
    expect(rows(await call("lsp_refs", TOTAL))).toEqual(BOTH);
  });

  test("gets an answer to every request of its own, with one setting per item", async () => {
    const box = toySandbox(() => ({ toy: { script: { demands: true }, settings: { toy: { depth: 3 } } } }));
    expect(rows(await (await box.connect()).call("lsp_refs", TOTAL))).toEqual(BOTH);
    expect(box.logged("settings")[0].rest).toBe("[3,null]");
  });
});

describe("diagnostics", () => {
  const check = (call) => call("lsp_diagnostics", { file_path: "b.toy" });

  test.each([
    ["only pushes", "change"],
    ["checks only on save", "save"],
    ["registers pulls late", "registered"],
    ["only answers pulls", undefined],
  ])("come from a server that %s", async (_, diagnostics) => {
    const box = toySandbox(() => ({ toy: { script: { diagnostics } } }), { files: { "b.toy": "BAD\n" } });
    const { call } = await box.connect();
    expect(await check(call)).toContain(
      "[toy textDocument/diagnostic]\n1 error, 0 warnings in 1 of 1 file\nb.toy\n  (d0) L1 error bad word [toy]",
    );
    box.write({ "b.toy": "total\n\nBAD\n" });
    const later = await check(call);
    expect(rows(later)).toEqual(["b.toy:L3"]);
    expect(later.includes("toy does not say which text these are for")).toBe(["change", "save"].includes(diagnostics));
  });

  test("for an older text are never taken for the current one, even with no version", async () => {
    const box = toySandbox(() => ({ toy: { script: { diagnostics: "change" }, diagnostics: "push" } }));
    const { call } = await box.connect();
    for (let round = 0; round < 3; round++) {
      box.write({ "b.toy": "total BAD\n" });
      await call("lsp_outline", { file_path: "b.toy" });
      box.write({ "b.toy": "total\n" });
      expect(await check(call)).toBe("[toy textDocument/diagnostic]\nNo diagnostics for b.toy.");
    }
  });

  test("are not called clean when an empty list comes first and the error later", async () => {
    const box = toySandbox(
      (gate) => ({ toy: { script: { diagnostics: "emptyFirst", gates: { publish: gate("late") } } } }),
      { files: { "b.toy": "BAD\n" } },
    );
    const { call } = await box.connect();
    expect((await check(call)).split("\n").slice(1)).toEqual([
      "incomplete: 1 file not fully checked (b.toy): toy has reported nothing so far, but does not say when it has finished",
      "Nothing reported so far in b.toy; that is not final.",
    ]);
    box.release("late");
    await eventually(async () => expect(rows(await check(call))).toEqual(["b.toy:L1"]));
  });

  test("are not called clean when the server stays silent", async () => {
    const box = toySandbox(() => ({
      toy: { script: { diagnostics: "never" }, diagnostics: "push", timeouts: { diagnostics: 0.2 } },
    }));
    const answer = await check((await box.connect()).call);
    expect(answer).toContain(
      "incomplete: 1 file not fully checked (b.toy): toy published nothing for the current text",
    );
    expect(answer).not.toContain("No diagnostics");
  });

  test("of a checker and a linter are merged, each with its source, and without duplicates", async () => {
    const servers = () => ({ toy: {}, style: { script: { source: "style", message: "shouting" } }, twin: {} });
    const box = toySandbox(servers, { files: { "b.toy": "BAD\n" }, route: { linters: ["style", "twin"] } });
    expect((await check((await box.connect()).call)).split("\n")).toEqual([
      "[style+toy+twin textDocument/diagnostic]",
      "2 errors, 0 warnings in 1 of 1 file",
      "b.toy",
      "  (d0) L1 error bad word [toy]",
      "    BAD",
      "  (d1) L1 error shouting [style]",
      "    BAD",
      expect.stringContaining("lsp_fix"),
    ]);
  });
});

describe("the chain", () => {
  test.each([
    ["does not advertise", { hides: ["references"] }, 0],
    ["answers with an error code for", { lacks: [REFERENCES] }, 1],
  ])("falls back for a method that the first server %s, and remembers", async (_, script, wasted) => {
    const box = toySandbox(() => ({ absent: { command: ["no-such-server"] }, first: { script }, second: {} }));
    const { call } = await box.connect();
    expect(await call("lsp_outline", { file_path: "a.toy" })).toContain("[first textDocument/documentSymbol]");
    expect(box.logged("start")).toHaveLength(1);
    for (let round = 0; round < 2; round++) expect(await call("lsp_refs", TOTAL)).toContain(`[second ${REFERENCES}]`);
    expect(box.logged(REFERENCES)).toHaveLength(2 + wasted);
  });

  test("says unsupported, which is neither an error nor an empty answer", async () => {
    const box = toySandbox(() => ({ toy: { script: { hides: ["references"] } } }));
    expect(await (await box.connect()).call("lsp_refs", TOTAL)).toContain(
      `\nunsupported: toy does not offer ${REFERENCES} for Toy.`,
    );
  });

  test("learns nothing from a timeout", async () => {
    const box = toySandbox((gate) => ({
      first: { script: { gates: { [REFERENCES]: gate("answer") } }, timeouts: { request: 2 } },
      second: {},
    }));
    const { call, fail } = await box.connect();
    expect(await fail("lsp_refs", TOTAL)).toContain(`first did not answer ${REFERENCES} within 2 s. Try again`);
    await box.untilLogged(`cancelled ${REFERENCES}`);
    box.release("answer");
    expect(await call("lsp_refs", TOTAL)).toContain(`[first ${REFERENCES}]`);
    expect(box.logged("start")).toHaveLength(1);
  });

  test("goes past a server that does not start, and says so", async () => {
    const box = toySandbox(() => ({ first: { script: { crashes: "initialize" } }, second: {} }));
    const answer = await (await box.connect()).call("lsp_refs", TOTAL);
    expect(answer).toMatch(
      /^\[second .*\nnote: second answered in place of a server that failed: first does not start: .* exited with status 3 stderr: panic: the index is corrupt/,
    );
    expect(rows(answer)).toEqual(BOTH);
  });
});

describe("a server that can lock up", () => {
  test("is replaced when it keeps reporting changes that did not happen", async () => {
    const box = toySandbox((gate) => ({
      toy: { script: { poisoned: REFERENCES, fuse: gate("fuse") }, locksUp: true },
    }));
    box.release("fuse");
    expect(rows(await (await box.connect()).call("lsp_refs", TOTAL))).toEqual(BOTH);
    expect(box.logged("start")).toHaveLength(2);
  });

  test("is left alone while it works on a slow answer", async () => {
    const box = toySandbox(() => ({ toy: { script: { works: REFERENCES }, locksUp: true } }));
    expect(rows(await (await box.connect()).call("lsp_refs", TOTAL))).toEqual(BOTH);
    expect(box.logged("start")).toHaveLength(1);
  });
});

describe.each(["on", "off"])("a server that fails, with HSP_BROKER=%s", (mode) => {
  const options = { env: { HSP_BROKER: mode } };

  test("once is restarted, and the read repeated unseen", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { crashesOnce: REFERENCES, fuse: gate("fuse") } } }), options);
    box.release("fuse");
    expect(await (await box.connect()).call("lsp_refs", TOTAL)).toMatch(
      /^\[toy textDocument\/references\]\nfunction total — a.toy:L1 — refs 2 in 2 files/,
    );
    expect(box.logged("start")).toHaveLength(2);
  });

  test("every time is backed off from, with the tail of its stderr, until a restart", async () => {
    const box = toySandbox(() => ({ toy: { script: { crashes: REFERENCES } } }), options);
    const { call, fail } = await box.connect();
    expect(await fail("lsp_refs", TOTAL)).toContain(
      "toy crashed, and again when retried: toy exited with status 3\nstderr: panic: the index is corrupt",
    );
    for (let round = 0; round < 3; round++)
      expect(await fail("lsp_refs", TOTAL)).toMatch(/stderr: panic: the index is corrupt\nIt is next tried in \d+ s/);
    expect(box.logged("start")).toHaveLength(3);
    expect(await call("lsp_session")).toMatch(/server toy — failed — .*\n.*\n {2}failure: .*panic/);
    await call("lsp_session", { action: "restart" });
    expect(await call("lsp_outline", { file_path: "a.toy" })).toContain("function total");
  });

  test("to answer is replaced after two deadlines", async () => {
    const box = toySandbox(
      (gate) => ({
        toy: { script: { gates: { "textDocument/diagnostic": gate("never") } }, timeouts: { request: 0.3 } },
      }),
      options,
    );
    const { fail } = await box.connect();
    for (let round = 0; round < 2; round++)
      expect(await fail("lsp_diagnostics", { file_path: "a.toy" })).toContain("toy did not answer");
    await untilGone([box.logged("start")[0].pid]);
  });

  test("to initialize in time is stopped", async () => {
    const box = toySandbox(
      (gate) => ({ toy: { script: { gates: { initialize: gate("never") } }, timeouts: { start: 1.5 } } }),
      options,
    );
    expect(await (await box.connect()).fail("lsp_refs", TOTAL)).toContain(
      "toy does not start: toy did not answer initialize within 1.5 s",
    );
    await untilGone(box.logged("start").map(({ pid }) => pid));
  });
});

describe("a slow server", () => {
  test("delays neither the handshake nor another language", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { gates: { initialize: gate("start") } } } }), {
      files: { "cart.ts": "export const price = 1;\n" },
    });
    const { call, client } = await box.connect();
    await client.listTools();
    expect(box.logged("start")).toEqual([]);
    const stuck = call("lsp_refs", TOTAL);
    await box.untilLogged("initialize");
    expect(rows(await call("lsp_refs", { target: "price" }))).toEqual(["cart.ts:L1"]);
    box.release("start");
    expect(rows(await stuck)).toEqual(BOTH);
  });

  test("with one slow request keeps no other agent waiting", async () => {
    const box = toySandbox(
      (gate) => ({ toy: { script: { only: "slow.toy", gates: { [REFERENCES]: gate("answer") } } } }),
      { files: { "slow.toy": "def tardy\n" } },
    );
    const [first, second] = await Promise.all([box.connect(), box.connect()]);
    const slow = first.call("lsp_refs", { target: "tardy" });
    await box.untilLogged(REFERENCES);
    box.write({ "c.toy": "total\n" });
    expect(rows(await second.call("lsp_refs", TOTAL))).toEqual([...BOTH, "c.toy:L1"]);
    box.release("answer");
    expect(rows(await slow)).toEqual(["slow.toy:L1"]);
  });

  test("hears of a cancelled call", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { gates: { [REFERENCES]: gate("answer") } } } }));
    const { call } = await box.connect();
    const cancel = new AbortController();
    const cancelled = expect(call("lsp_refs", TOTAL, { signal: cancel.signal })).rejects.toThrow();
    await box.untilLogged(REFERENCES);
    cancel.abort();
    await Promise.all([cancelled, box.untilLogged(`cancelled ${REFERENCES}`)]);
    box.release("answer");
    expect(rows(await call("lsp_refs", TOTAL))).toEqual(BOTH);
  });

  test("goes on starting while anyone waits for it, and no longer", async () => {
    const box = toySandbox((gate) => ({ toy: { script: { gates: { initialize: gate("never") } } } }));
    const agents = await Promise.all([box.connect(), box.connect()]);
    const cancels = agents.map(() => new AbortController());
    const calls = agents.map(({ call }, index) =>
      expect(call("lsp_refs", TOTAL, { signal: cancels[index].signal })).rejects.toThrow(),
    );
    const { pid } = await box.untilLogged("initialize");
    await eventually(async () => expect(await agents[0].call("lsp_session")).toMatch(/clients: \S+, \S+/));
    cancels[0].abort();
    expect(await agents[0].call("lsp_session")).toContain(`starting — ${box.root} — pid ${pid}`);
    cancels[1].abort();
    await Promise.all([...calls, untilGone([pid])]);
  });
});

test("a file written in mid-call makes the call start over", async () => {
  const box = toySandbox((gate) => ({ toy: { script: { gates: { [REFERENCES]: gate("answer") } } } }));
  const answer = (await box.connect()).call("lsp_refs", TOTAL);
  await box.untilLogged(REFERENCES);
  box.write({ "b.toy": "\n\ntotal\n" }).release("answer");
  expect(rows(await answer)).toEqual(["a.toy:L1", "b.toy:L3"]);
});
