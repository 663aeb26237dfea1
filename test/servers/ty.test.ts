import { expect, test } from "vitest";
import { python } from "../support/languages.ts";
import { isRunning, pidsIn } from "../support/processes.ts";
import { pythonSuite } from "../support/python-suite.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED, sandbox } from "../support/sandbox.ts";

routeSuite("ty", python, INSTALLED);
pythonSuite("ty", INSTALLED);

test("a deadlocked ty is replaced, and the read repeated unseen", async () => {
  const { call } = await sandbox({ "tax.py": "def levy(): ...\n\nlevy()\n" }, INSTALLED).connect();
  const references = /^\[ty textDocument\/references\]\nfunction levy — tax.py:L1 — refs 2 in 1 file/;
  expect(await call("lsp_refs", { target: "levy" })).toMatch(references);
  const [pid] = pidsIn(await call("lsp_session")).servers;
  process.kill(pid, "SIGSTOP");
  expect(await call("lsp_refs", { target: "levy" })).toMatch(references);
  expect(isRunning(pid)).toBe(false);
});
