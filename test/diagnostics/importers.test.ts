import { expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { rows, sandbox } from "../support/sandbox.ts";

/** No file that an edit below breaks spells a name that the edit touches, but for `direct.ts`. */
const PROJECT = `
  --- tsconfig.json
  { "compilerOptions": { "lib": ["es5"], "types": [] } }
  --- api.ts
  export function getUser() {
    return { id: 1 };
  }
  --- session.ts
  import { getUser } from "./api";
  export const me = getUser();
  --- page.ts
  import { me } from "./session";
  export const shown = me.id.toFixed();
  --- direct.ts
  import { getUser } from "./api";
  export const first: number = getUser().id;
  --- model.ts
  export type Status = "idle" | "busy";
  export interface Job { state: Status }
  --- label.ts
  import type { Job } from "./model";
  export const label = (job: Job): "idle" | "busy" => job.state;
  --- globals.d.ts
  type Amount = number;
  declare const balance: Amount;
  --- bank.ts
  export const due: number = balance;
`;
const INFERRED = ["api.ts", "id: 1", 'id: "1"'];
const UNION = ["model.ts", '"busy"', '"busy" | "failed"'];
const PADDING = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`more/m${index}.ts`, "export {};\n"]));

test("a small project's first report has the errors at any remove, and so has a preview", async () => {
  const box = sandbox(PROJECT, PATIENT).commit();
  const connection = await box.connect();
  const preview = await connection.call("lsp_edit", {
    target: "Status",
    action: "replace",
    text: 'export type Status = "idle" | "failed";',
  });
  expect(preview).toMatch(/^new errors 1 \(2 files checked\)\nlabel\.ts\n {2}L2 error .*\n {4}export const label = /m);

  const agent = agentIn(box, { connection });
  const report = await agent.replace(...INFERRED);
  expect(rows(report)).toEqual(["direct.ts:L2", "page.ts:L2"]);
  expect(report).toContain("introduced 2 errors in 2 files:\n");
  expect(report).not.toContain("incomplete");
  expect(rows(await agent.replace(...UNION))).toEqual(["label.ts:L2"]);
  expect(rows(await agent.replace("globals.d.ts", "number", "string"))).toEqual(["bank.ts:L1"]);
});

test.each([
  ["through MCP", true],
  ["as commands", false],
])("a larger project's distant errors come with a later hook, %s", async (_, throughMcp) => {
  const box = sandbox(PROJECT, PATIENT).write(PADDING).commit();
  const agent = agentIn(box, throughMcp ? { connection: await box.connect() } : {});
  const first = await agent.replace(...INFERRED);
  expect(rows(first)).toEqual(["direct.ts:L2"]);
  expect(first).toMatch(/introduced 1 error in 1 file so far:\n.*\nincomplete: more files are still being checked/s);
  const late = await agent.hook("session.stop");
  expect(rows(late)).toEqual(["page.ts:L2"]);
  expect(late).toContain("Your earlier change was applied, and introduced 1 more error in 1 file:\n");
  expect(await agent.hook("session.stop")).toBe("");
});

test("a late error is told with the next edit, and after an edit of HSP's own", async () => {
  const box = sandbox(PROJECT, PATIENT).write(PADDING).commit();
  const agent = agentIn(box, { connection: await box.connect() });
  expect(await agent.replace(...UNION)).toBe("");
  const state = () => JSON.parse(box.read("../state/hsp/reports/session.json"));
  await expect.poll(() => state().run.ended, { timeout: 100_000 }).toHaveLength(1);
  expect(rows(await agent.write("more/m0.ts", "export const zero = 0;\n"))).toEqual(["label.ts:L2"]);
  expect(await agent.hook("session.stop")).toBe("");

  const confirm = () => box.write({ "api.ts": box.read("api.ts").replace(INFERRED[1], INFERRED[2]) });
  expect(await agent.around("mcp__hsp__lsp_confirm", {}, confirm)).toBe("");
  expect(rows(await agent.hook("session.stop")), "lsp_confirm tells of direct.ts").toEqual(["page.ts:L2"]);
});

test("a use for another version of Python is checked too, and new code for it is left alone", async () => {
  const box = sandbox(
    `
    --- pyproject.toml
    --- lib.py
    def total(n: int) -> int:
        return n
    --- app.py
    import sys

    from lib import total


    def main() -> None:
        if sys.version_info < (3, 0):
            total(1)
            total("old")
    `,
    PATIENT,
  );
  const agent = agentIn(box.commit(), { connection: await box.connect() });
  expect(await agent.replace("app.py", "total(1)", "total(1)\n        sys.setdefaultencoding(total)")).toBe("");
  const report = await agent.replace("lib.py", "n: int", "n: bytes | str");
  expect(rows(report), report).toEqual(["lib.py:L2", "app.py:L8"]);
  expect(report).toContain("(in a branch that this build leaves out)");
});
