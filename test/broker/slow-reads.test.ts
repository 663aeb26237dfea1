import { expect, test } from "vitest";
import { rows } from "../support/sandbox.ts";
import { toySandbox } from "../support/toy.ts";

const REFERENCES = "textDocument/references";
const TOTAL = { target: "total" };

test("a read that runs out of time gives what it has, and asking again takes up the same request", async () => {
  const box = toySandbox((gate) => ({ toy: { script: { gates: { [REFERENCES]: gate("answer") } } } }));
  const hasty = await box.connect({ env: { HSP_READ_BUDGET_MS: "1500" } });
  const first = await hasty.call("lsp_refs", TOTAL);
  expect(first).toMatch(/^incomplete: .*asking again continues it$/m);
  expect(first).toContain("so far; that is not final");
  expect(first).toContain("b.toy:L1 total");
  box.release("answer");
  const patient = await box.connect();
  const second = await patient.call("lsp_refs", TOTAL);
  expect([rows(second), second.includes("incomplete")]).toEqual([["a.toy:L1", "b.toy:L1"], false]);
  expect(box.logged(REFERENCES)).toHaveLength(1);
  box.write({ "c.toy": "total\n" });
  expect(rows(await patient.call("lsp_refs", TOTAL))).toContain("c.toy:L1");
});

test("a check that runs out of time never reads as clean, is not done twice, and an edit is not cut short", async () => {
  const box = toySandbox((gate) => ({ toy: { script: { gates: { "textDocument/diagnostic": gate("answer") } } } }), {
    env: { HSP_READ_BUDGET_MS: "0" },
  });
  const agent = await box.connect();
  await agent.call("lsp_outline", { file_path: "a.toy" });
  const answer = await agent.call("lsp_diagnostics", { file_path: "a.toy" });
  expect(answer).toMatch(/^incomplete: /m);
  expect(answer).not.toContain("No diagnostics");
  box.release("answer");
  const patient = await box.connect({ env: { HSP_READ_BUDGET_MS: "170000" } });
  expect(await patient.call("lsp_diagnostics", { file_path: "a.toy" })).toContain("No diagnostics");
  expect(box.logged("textDocument/diagnostic")).toHaveLength(1);
  const patch = "--- a/b.toy\n+++ b/b.toy\n@@ -1 +1 @@\n-total\n+BAD\n";
  expect(await agent.call("lsp_edit", { patch })).toMatch(/^new errors 1 /m);
});
