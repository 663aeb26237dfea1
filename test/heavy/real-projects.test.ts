import { describe, expect, test } from "vitest";
import { descendants, pidsIn } from "../support/processes.ts";
import { INSTALLED, rows, sandbox } from "../support/sandbox.ts";

describe("rxjs 7.8.2", () => {
  test("eight agents that start together each get isFunction's 72 references, from one broker and one server", async () => {
    const box = sandbox().copyCorpus("rxjs");
    const agents = await Promise.all(Array.from({ length: 8 }, () => box.connect()));
    for (const answer of await Promise.all(agents.map(({ call }) => call("lsp_refs", { target: "isFunction" })))) {
      expect(answer.split("\n").slice(0, 2)).toEqual([
        "[tsc textDocument/references]",
        "function isFunction — src/internal/util/isFunction.ts:L5 — refs 72 in 29 files",
      ]);
      expect(rows(answer)).toHaveLength(72);
      expect(answer).not.toContain("unresolved");
      expect(answer.length).toBeLessThanOrEqual(7500);
    }
    const statuses = await Promise.all(agents.map(async ({ call }) => pidsIn(await call("lsp_session"))));
    const [{ broker, servers }] = statuses;
    expect(statuses).toEqual(agents.map(() => ({ broker, servers: [servers[0]] })));
    expect(agents.flatMap(({ pid }) => descendants(pid)).sort()).toEqual([broker, ...descendants(broker)].sort());
    expect(box.read("../state/hsp/broker.log").match(/broker listens|tsc started/g)).toEqual([
      "broker listens",
      "tsc started",
    ]);
  });
});

describe.each(["ty", "basedpyright"])("rich 15.0.0 with %s alone", (server) => {
  test("the first call gives cell_len's 37 references, and names match exactly", async () => {
    const box = sandbox({}, { ...INSTALLED, LSP_SERVERS: server })
      .copyCorpus("rich")
      .commit();
    const { call, fail } = await box.connect();
    const answer = await call("lsp_refs", { symbol: "cell_len", file_path: "rich/cells.py" });
    expect(answer.split("\n").slice(0, 2)).toEqual([
      `[${server} textDocument/references]`,
      "function cell_len — rich/cells.py:L98 — refs 37 in 10 files",
    ]);
    expect(rows(answer)).toHaveLength(37);
    expect((await call("lsp_grep", { query: "cell_len" })).match(/(?<=^\[\d+\] ).* files/gm)).toEqual([
      "function cell_len — rich/cells.py:L98 — refs 37 in 10 files",
      "method cell_len — rich/text.py:L225 Text::cell_len — refs 6 in 3 files",
    ]);
    expect(rows(await call("lsp_refs", { target: "cached_cell_len" })).length).toBeGreaterThan(1);
    expect(await fail("lsp_refs", { symbol: "cell_width", file_path: "rich/cells.py" })).toMatch(
      /^No symbol cell_width in rich\/cells.py. Similar names: /,
    );
    expect(await call("lsp_diagnostics", { file_path: "rich/cells.py" })).toContain(
      "No diagnostics for rich/cells.py.",
    );
    expect(box.git("status", "--porcelain", "--ignored")).toBe("");
  });
});
