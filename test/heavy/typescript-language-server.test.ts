import { expect, test } from "vitest";
import { typescriptEdits } from "../edits/typescript-suite.ts";
import { typescript } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED, rows, sandbox } from "../support/sandbox.ts";
import { typescriptSuite } from "../support/typescript-suite.ts";

const SERVER = "typescript-language-server";
const ALONE = { ...INSTALLED, LSP_SERVERS: `${SERVER} --stdio` };
const RELIES_ON_BASE_URL = `
  --- tsconfig.json
  { "compilerOptions": { "baseUrl": "src", "moduleResolution": "node" } }
  --- src/lib/tax.ts
  export const tax = 1;
  --- src/app.ts
  import { tax } from "lib/tax";
`;

routeSuite(SERVER, typescript, ALONE);
typescriptSuite(SERVER, ALONE);
typescriptEdits(SERVER, ALONE);

test("it takes over where TypeScript 7 cannot honour the configuration", async () => {
  const { call } = await sandbox(RELIES_ON_BASE_URL, INSTALLED).connect();
  expect(rows(await call("lsp_refs", { target: "tax" }))).toEqual(["src/app.ts:L1", "src/lib/tax.ts:L1"]);
  expect(await call("lsp_diagnostics", { file_path: "app.ts" })).toContain(
    `[${SERVER} textDocument/diagnostic]\nNo diagnostics`,
  );
});

test("without it, TypeScript 7 says what it cannot do there", async () => {
  const { call } = await sandbox(RELIES_ON_BASE_URL).connect();
  expect(rows(await call("lsp_refs", { target: "tax" }))).toEqual(["src/app.ts:L1", "src/lib/tax.ts:L1"]);
  expect(await call("lsp_diagnostics", { file_path: "app.ts" })).toContain(
    "incomplete: TypeScript 7 no longer honours moduleResolution: node",
  );
});
