import { describe, expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { INSTALLED } from "../../support/sandbox.ts";

describe("Deno", () => {
  const project = runnableProject({ "deno.json": "{}" }, { ...INSTALLED, DENO_NO_UPDATE_CHECK: "1" });

  test("a rename goes through a barrel, and into a string that names the member", async () => {
    const box = project.use(`
      --- cart.ts
      export function total(cart: { fee?: number }) { return "fee" in cart; }
      --- mod.ts
      export { total } from "./cart.ts";
      --- main.ts
      import { total } from "./mod.ts";
      console.log(total({ fee: 1 }));
    `);
    await box.hsp(["trust", "--yes"]);
    await project.keepsWorking("deno run main.ts", "lsp_rename", { target: "total", new_name: "sum" });
    await project.keepsWorking("deno run main.ts", "lsp_rename", { target: "cart.ts:L1:C29", new_name: "toll" });
    expect(box.read("mod.ts") + box.read("main.ts")).not.toMatch(/total|fee/);
  });
});
