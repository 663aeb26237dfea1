import { expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { rows, sandbox } from "../support/sandbox.ts";

const TSCONFIG = '{ "compilerOptions": { "lib": ["es5"], "types": [], "jsx": "preserve" } }';
const FAULTY = 'export function port(): number {\n  return "80";\n}\n';

test("with no file or with since, only what is new is listed", async () => {
  const box = sandbox({
    "tsconfig.json": TSCONFIG,
    "api.ts": `export const user = { id: 1 };\n${FAULTY}`,
    "session.ts": 'import { user } from "./api";\nexport const me = user;\nexport const old: string = 1;\n',
    "page.ts": 'import { me } from "./session";\nexport const id: number = me.id;\n',
  }).commit();
  const { call, fail } = await box.connect();
  expect(await call("lsp_diagnostics")).toContain("Nothing was checked");

  box.write({ "api.ts": "export const user = { id: 1 };\n", "port.ts": FAULTY });
  expect((await call("lsp_diagnostics")).split("\n").slice(1), "moved code keeps its errors").toEqual([
    "No new diagnostics since HEAD for api.ts, port.ts, session.ts, page.ts.",
    "Older, and not shown: 2 errors, 0 warnings. file_path lists them.",
  ]);
  expect((await box.hsp(["diagnostics"])).status).toBe(0);

  box.write({ "api.ts": 'export const user = { id: "1" };\n' });
  expect((await call("lsp_diagnostics", { severity: "error" })).split("\n").slice(1, -1)).toEqual([
    "1 error in 1 of 4 files, new since HEAD",
    "Older, and not shown: 2 errors. file_path lists them.",
    "page.ts",
    "  (d0) L2 error Type 'string' is not assignable to type 'number'. [ts 2322]",
    "    export const id: number = me.id;",
  ]);
  box.write({ "copy.ts": FAULTY }).commit();
  expect(rows(await call("lsp_diagnostics", { since: "HEAD~1" })), "a copy is new").toHaveLength(2);
  expect(rows(await call("lsp_diagnostics", { since: "HEAD~1", file_path: "session.ts,page.ts" }))).toEqual([
    "page.ts:L2",
  ]);
  expect(await fail("lsp_diagnostics", { since: "HEAD~1..HEAD" })).toContain("one revision");
  expect(await fail("lsp_diagnostics", { since: "nowhere" })).toContain("nowhere");

  box.write({ "api.ts": null, "tsconfig.json": `${TSCONFIG}\n` });
  const answer = await call("lsp_diagnostics");
  expect(rows(answer)).toEqual(["session.ts:L1"]);
  expect(answer).toContain("note: tsconfig.json changed too.");
});

test("what follows from a missing dependency is one line, and a broken import of one's own is not", async () => {
  const view = (count) => `export const view = <p>${"<b />".repeat(count)}</p>;\n`;
  const box = sandbox(
    {
      "tsconfig.json": TSCONFIG,
      "package.json": '{ "dependencies": { "react": "19" } }',
      "view.tsx": `import React from "react";\nimport { gone } from "./gone";\n${view(4)}`,
      "plain.ts": "export const twice = (n) => n * 2;\n",
    },
    PATIENT,
  ).commit();
  const connection = await box.connect();
  const answer = await connection.call("lsp_diagnostics", { file_path: ".", severity: "error" });
  expect(answer).toContain("\nset-up: 7 of these follow from imports that cannot be found, in 1 file: react. Are");
  expect(rows(answer)).toEqual(["plain.ts:L1", "view.tsx:L2"]);
  expect(rows(await connection.call("lsp_diagnostics", { file_path: ".", severity: "all" })).length).toBeGreaterThan(8);

  const more = `${box.read("view.tsx")}${view(3).replace("view", "other")}${FAULTY}`;
  const report = await agentIn(box, { connection }).write("view.tsx", more);
  expect(report).toContain("\nset-up: 5 of these follow from imports that cannot be found");
  expect(rows(report)).toEqual(["view.tsx:L6"]);
});
