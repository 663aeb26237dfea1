import { expect, test } from "vitest";
import { go } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED, sandbox } from "../support/sandbox.ts";

routeSuite("gopls", go, INSTALLED);

test("a module that needs a newer toolchain gets no clean or empty answer, and each says why", async () => {
  const box = sandbox(go.files, INSTALLED).write({ "go.mod": "module example.com/shop\n\ngo 1.99\n" });
  const { attempt } = await box.connect();
  for (const [tool, args] of [
    ["lsp_refs", { target: "AddTax" }],
    ["lsp_diagnostics", { file_path: go.pay }],
    ["lsp_rename", { target: "AddTax", new_name: "Levy" }],
  ]) {
    const { text } = await attempt(tool, args);
    expect(text, tool).toMatch(/requires go >= 1\.99|need a toolchain/);
    expect(text, tool).not.toMatch(/^(No symbol|No diagnostics|No references|Nothing is written yet. To apply)/m);
  }
});
