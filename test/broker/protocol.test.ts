import { describe, expect, test } from "vitest";
import { rows } from "../support/sandbox.ts";
import { toySandbox } from "../support/toy.ts";

const CLEAN = "[toy textDocument/diagnostic]\nNo diagnostics for b.toy.";

describe("a server's message", () => {
  async function talking(options = {}) {
    const box = toySandbox((gate) => ({ toy: { script: { says: gate("says"), watches: "**/deps.txt" }, ...options } }));
    const { call } = await box.connect();
    const say = (method, type, message) => box.write({ "../gate-says": JSON.stringify({ method, type, message }) });
    return { box, call, say, check: () => call("lsp_diagnostics", { file_path: "b.toy" }) };
  }

  test.each([
    ["window/showMessage", 1, {}],
    ["window/showMessageRequest", 1, {}],
    ["window/logMessage", 3, { loadFailure: "^no dep" }],
  ])(
    "by %s that the project did not load marks every answer until a project file changes",
    async (method, type, options) => {
      const { box, call, say, check } = await talking(options);
      const caveat = "incomplete: toy reports: no dependencies (mend that, then call lsp_session with action restart)";
      say(method, type, "no dependencies");
      expect(await check()).toContain(caveat);
      box.write({ "b.toy": "total total\n" });
      expect(await check()).not.toContain("No diagnostics");
      expect(await call("lsp_outline", { file_path: "b.toy" })).toContain(caveat);
      expect(box.logged("start")).toHaveLength(1);
      box.write({ "deps.txt": "mended\n" });
      expect(await check()).toBe(CLEAN);
    },
  );

  test("marks nothing if it is a warning, and one answer if it is an error after the project has loaded", async () => {
    const { say, check } = await talking();
    say("window/showMessage", 2, "a newer version is out");
    expect(await check()).toBe(CLEAN);
    say("window/showMessage", 1, "one request failed");
    expect(await check()).toContain("incomplete: toy reports: one request failed\n");
    expect(await check()).toBe(CLEAN);
  });
});

test.each([
  ["incremental", { change: 2 }],
  ["none", 0],
])("a server whose sync kind is %s gets each new text", async (_, sync) => {
  const box = toySandbox(() => ({ toy: { script: { sync } } }));
  const { call } = await box.connect();
  for (const [text, expected] of [
    ["total\r\n\r\né😀 BAD", ["b.toy:L3"]],
    ["BAD\n", ["b.toy:L1"]],
    ["one\rtwo", []],
    ["\nBAD\n", ["b.toy:L2"]],
  ]) {
    box.write({ "b.toy": text });
    expect(rows(await call("lsp_diagnostics", { file_path: "b.toy" })), text).toEqual(expected);
  }
  expect(box.logged("textDocument/didChange")).toHaveLength(sync === 0 ? 0 : 2);
});

test("an outline is asked for again once another file has changed, which it may include", async () => {
  const box = toySandbox(() => ({ toy: { changes: "notify" } }));
  const asked = async () => {
    await box.hsp(["outline", "a.toy"]);
    return box.logged("textDocument/documentSymbol").length;
  };
  expect([await asked(), await asked()]).toEqual([1, 1]);
  box.write({ "b.toy": "def other\n" });
  expect(await asked()).toBe(2);
});

test("an empty definition is confirmed before it is believed", async () => {
  const box = toySandbox(() => ({ toy: { script: { misses: 1 } } }));
  const { call } = await box.connect();
  const answer = await call("lsp_goto", { file_path: "b.toy", line: 1, symbol: "total" });
  expect(answer).toContain("a.toy:L1");
  expect(answer).not.toContain("incomplete");
});
