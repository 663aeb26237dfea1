import path from "node:path";
import { expect, test } from "vitest";
import { confirmation } from "../../edits/support.ts";
import { agentIn, PATIENT } from "../../support/hooks.ts";
import { typescript } from "../../support/languages.ts";
import { HSP, rows, sandbox, TOOLS } from "../../support/sandbox.ts";

test("on Node 24: both bundled servers, an edit, the report and a dropped-in tool", async () => {
  const bin = path.join(TOOLS, "conda-node", "bin");
  const box = sandbox(typescript.files, PATIENT).write({ "port.py": "port: int = ''\n" }).commit();
  box.env.PATH = bin + path.delimiter + box.env.PATH;
  box.configure(
    "tools/lsp_node.ts",
    'export default { apiVersion: 1, description: "A tool.", effect: "read", input: { type: "object" }, run: (): string => process.version };',
  );
  const connection = await box.connect({ command: [path.join(bin, "node"), HSP, "mcp"] });
  const { call } = connection;
  expect(await call("lsp_node")).toContain("v24.");
  expect(await call("lsp_refs", { target: "charge" })).toContain("refs 2 in 1 file");
  expect(rows(await call("lsp_diagnostics", { file_path: "port.py" }))).toEqual(["port.py:L1"]);
  await call("lsp_confirm", confirmation(await call("lsp_rename", { target: "addTax", new_name: "withTax" })));
  expect(box.read("shop/tax.ts")).toContain("withTax");
  const report = await agentIn(box, { connection }).write("shop/port.ts", 'export const port: number = "80";\n');
  expect(rows(report)).toEqual(["shop/port.ts:L1"]);
  expect(await call("lsp_session")).toMatch(/broker pid \d+/);
  expect(connection.stderr()).toBe("");
});
