import { describe, expect, test } from "vitest";
import { languageMatcher } from "../../core/os/file-languages.ts";
import { TSCONFIG } from "../edits/support.ts";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { rows, sandbox } from "../support/sandbox.ts";

describe("a script with no extension", () => {
  test.each([
    ["#!/usr/bin/python3.12 -u", "python"],
    ["#! /usr/bin/env python\r", "python"],
    ["#!/usr/bin/env -S PYTHONPATH=/a/b python3 -X dev", "python"],
    ["#!/usr/bin/env -u HOME -Spython3", "python"],
    ["#!/usr/bin/env -S uv run --script", "python"],
    ["#!/bin/sh -c python", "sh"],
    ["#!/usr/bin/env shake", undefined],
    ["# python", undefined],
  ])("that starts with %j is %s", (line, language) => {
    const box = sandbox({ run: `${line}\npython\n`, "run.txt": `${line}\n` });
    const languageOf = languageMatcher({ "#!python*": "python", "#!uv": "python", "#!sh": "sh" });
    expect(["run", "run.txt", "gone", "."].map((name) => languageOf(box.path(name)))).toEqual([language, ...Array(3)]);
  });

  test.each([
    {
      module: ["data.py", "def load_rows():\n    return 1\n"],
      script: "#!/usr/bin/env python3\nfrom data import load_rows\nload_rows()\n",
      breaking: ["()", "(needed)"],
    },
    {
      module: ["data.js", "export function load_rows() { return 1; }\n"],
      script: '#!/usr/bin/env node\nimport { load_rows } from "../data.js";\nload_rows();\n',
    },
  ])(
    "is searched, renamed, checked and reported on beside $module.0",
    async ({ module: [name, text], script, breaking }) => {
      const box = sandbox({ [name]: text, "scripts/report": "load_rows\n" }, PATIENT).commit();
      const { call } = await box.connect();
      const refs = async () => rows(await call("lsp_refs", { target: "load_rows" }));
      expect(await refs()).toEqual([`${name}:L1`]);
      box.write({ "scripts/report": script }).commit();
      expect(await refs()).toEqual([`${name}:L1`, "scripts/report:L2", "scripts/report:L3"]);
      await call("lsp_rename", { target: "load_rows", new_name: "read_rows" });
      await call("lsp_confirm");
      expect(box.read("scripts/report")).toBe(script.replaceAll("load_rows", "read_rows"));
      box.commit();
      const move = await call("lsp_move", { from_path: "scripts/report", to_path: "scripts/summary" });
      expect(move).toContain("new errors 0");
      expect(move).not.toContain("incomplete");
      const agent = agentIn(box);
      const report = await (breaking ? agent.replace(name, ...breaking) : agent.replace("scripts/report", "();", "(;"));
      expect(report).toContain("scripts/report");
      expect(rows(await call("lsp_diagnostics"))).toContain("scripts/report:L3");
    },
  );
});

test("a library folder's name counts only in its route's projects", async () => {
  const use = (up) => `import { total } from "${up}/price";\ntotal();\n`;
  const box = sandbox({
    ...TSCONFIG,
    "price.ts": "export function total() { return 1; }\n",
    "web/_build/steps.ts": use("../.."),
    "server/mix.exs": "",
    "server/_build/copy.ts": "export function built() {}\n",
    "server/assets/_build/tool.ts": "export function tool() {}\n",
  });
  box.git("init", "-q");
  const { call, attempt, fail } = await box.connect();
  const found = async (target) => rows((await attempt("lsp_refs", { target })).text);
  await call("lsp_rename", { target: "total", new_name: "amount" });
  await call("lsp_confirm");
  expect(box.read("web/_build/steps.ts")).toBe(use("../..").replaceAll("total", "amount"));

  expect([await found("built"), await found("tool")]).toEqual([[], []]);
  box.commit();
  expect([await found("built"), await found("tool")]).toEqual([[], ["server/assets/_build/tool.ts:L1"]]);
  const built = { file_path: "server/_build/copy.ts", symbol: "built", new_name: "made" };
  expect(await fail("lsp_rename", built)).toMatch(/installed|library/);
  box.write({ "server/mix.exs": null });
  expect(await found("built")).toEqual(["server/_build/copy.ts:L1"]);
});
