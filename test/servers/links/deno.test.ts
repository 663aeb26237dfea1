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

  test("a move, as the first call after a start, rewrites the imports on both sides", async () => {
    const box = project.use(`
      --- tax.ts
      export const tax = 2;
      --- cart.ts
      import { tax } from "./tax.ts";
      export const total = 3 * tax;
      --- main.ts
      import { total } from "./cart.ts";
      console.log(total);
    `);
    await box.hsp(["trust", "--yes"]);
    await project.call("lsp_session", { action: "stop" });
    await project.keepsWorking("deno run main.ts", "lsp_move", { from_path: "cart.ts", to_path: "shop/basket.ts" });
    expect(box.read("main.ts")).toContain('"./shop/basket.ts"');
  });
});
