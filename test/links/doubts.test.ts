import { appendFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { confirmation, TSCONFIG, treeOf } from "../edits/support.ts";
import { runnableProject } from "./support.ts";

const RENAME = { target: "Cart.total", new_name: "sum" };
const SHOP = {
  "cart.ts": "/** Call `Cart.total()` for the total to pay. */\nexport class Cart { total() { return 1; } }\n",
  "loose.ts": "export const one = (cart: any) => cart.total();\nexport const two = (order: any) => order.total;\n",
  "views/cart.hbs": "<b>{{ cart.total }}</b>\r\n",
  "README.md": "Use `Cart.total`. The total is final, and `Order.total` is another.\n",
  "CHANGELOG.md": "Added `Cart.total`.\n",
};

describe("doubts and mentions", () => {
  const project = runnableProject(TSCONFIG);

  test("carry handles, stand under their cause, and are settled in one transaction with no force", async () => {
    const box = project.use(SHOP);
    const before = treeOf(box);
    const { rows, preview, settle } = await project.doubts("lsp_rename", RENAME);
    expect(rows).toEqual(["loose.ts:L1", "loose.ts:L2", "views/cart.hbs:L1"]);
    expect(preview).toContain(" a template may use it\n  (u2) views/cart.hbs:L1 <b>{{ cart.total }}</b>\n");
    expect(await project.fail("lsp_confirm", { include: "u0" })).toContain("2 doubts are open (u1, u2)");
    await settle({ include: "u0,views/**", skip: "unresolved" });
    expect(box.read("loose.ts")).toBe(SHOP["loose.ts"].replace("cart.total", "cart.sum"));
    expect(box.read("views/cart.hbs")).toBe("<b>{{ cart.sum }}</b>\r\n");
    await project.call("lsp_confirm", { action: "undo" });
    expect(treeOf(box)).toEqual(before);
  });

  test("that are named wrongly write nothing", async () => {
    const box = project.use(SHOP);
    const { stage } = confirmation(await project.call("lsp_rename", RENAME));
    const refusal = (choice) => project.fail("lsp_confirm", { stage, ...choice });
    for (const include of ["u99", "u2-u1", "src/**", "[0]"])
      expect(await refusal({ include })).toContain(`${include} names no doubt`);
    expect(await refusal({ include: "u0-u2", skip: "(u1)" })).toContain("include and skip both name u1");
    box.write({ "views/cart.hbs": `<hr>\n${SHOP["views/cart.hbs"]}` });
    expect(await refusal({ include: "unresolved" })).toContain("since its preview, views/cart.hbs changed");
    box.write({ "more.ts": "export const three = (it: any) => it.total;\n" });
    expect(await refusal({ skip: "unresolved" })).toContain("that may be a new use, has appeared");
    expect(box.read("cart.ts")).toBe(SHOP["cart.ts"]);
  });

  test("are checked again once they are included", async () => {
    const box = project.use({ ...SHOP, "mode.ts": 'export const mode: Lowercase<"TOTAL"> = "total";\n' });
    const preview = await project.call("lsp_rename", RENAME);
    const refusal = await project.fail("lsp_confirm", {
      ...confirmation(preview),
      include: "mode.ts",
      skip: "unresolved",
    });
    expect(refusal, preview).toMatch(/with what is included, its check had 1 new error.*\nmode\.ts\n {2}L1 error/);
    expect(box.read("cart.ts")).toBe(SHOP["cart.ts"]);
  });

  test("are paged, and told once where packages are not installed", async () => {
    const uses = (count) =>
      Array.from({ length: count }, (_, index) => `export const v${index} = it.total;\n`).join("");
    project.use({ "cart.ts": SHOP["cart.ts"], "many.ts": `declare const it: any;\n${uses(100)}` });
    const first = await project.call("lsp_rename", RENAME);
    expect(first).toMatch(
      /^unresolved 100: .*\n.*\(u0-u99\)\n( {2}\(u\d+\) .*\n){40} {2}\.\.\. \+60 more; pass offset 40\.$/m,
    );
    expect(await project.call("lsp_rename", { ...RENAME, offset: 80 })).toMatch(
      /\n {2}\(u80\) many\.ts:L82 .*\n( {2}\(u\d+\) .*\n){19}leftover/,
    );
    project.use({
      "cart.ts": SHOP["cart.ts"],
      "many.ts": `import { wrap } from "left-pad";\nconst it = wrap(globalThis);\n${uses(100)}`,
    });
    for (const answer of [
      await project.call("lsp_rename", RENAME),
      await project.call("lsp_refs", { target: "Cart.total" }),
    ]) {
      expect(answer).toContain("until these packages are installed: left-pad");
      expect(answer).not.toContain("it.total");
    }
  });

  test("mentions=true rewrites the comments and docs that mean the symbol, and no changelog", async () => {
    const box = project.use({ ...SHOP, "loose.ts": "export {};\n", "views/cart.hbs": "" });
    await project.apply("lsp_rename", { ...RENAME, mentions: true });
    expect(box.read("cart.ts")).toContain("/** Call `Cart.sum()` for the total to pay. */");
    expect(box.read("README.md")).toBe("Use `Cart.sum`. The total is final, and `Order.total` is another.\n");
    expect(box.read("CHANGELOG.md")).toBe(SHOP["CHANGELOG.md"]);
  });

  test("settings that name a function by its path are doubts, and other languages' own names are not", async () => {
    project.use({
      "handler.ts": "export function main() {}\n",
      "serverless.yml": "handler: handler.main\nbranch: main\n",
      "package.json": '{ "main": "handler.js" }',
      "tool.py": "def main(): ...\nmain()\n",
    });
    expect(
      (await project.doubts("lsp_rename", { file_path: "handler.ts", symbol: "main", new_name: "run" })).rows,
    ).toEqual(["serverless.yml:L1"]);
  });

  test("a log that grows and spells the name holds nothing back", async () => {
    const box = project.use({ "cart.ts": SHOP["cart.ts"], "run.out": "total 1\n" });
    const writer = setInterval(() => appendFileSync(box.path("run.out"), "total 2\n"), 2);
    try {
      await project.call("lsp_confirm", confirmation(await project.call("lsp_rename", RENAME)));
    } finally {
      clearInterval(writer);
    }
    expect(box.read("cart.ts")).toContain("sum()");
  });
});
