import { execFileSync } from "node:child_process";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { archive, dedent, REPOSITORY } from "../support/sandbox.ts";
import { confirmation, sharedProject, TSCONFIG, treeOf } from "./support.ts";
import { expectTrialsUnseen } from "./trial-suite.ts";

const BARRELS = `
  --- cart.ts
  export function total(items: number[]): number { return items.length; }
  --- index.ts
  export { total } from "./cart";
  --- outer.ts
  export { total } from "./index";
  export { total as count } from "./index";
  --- pay.ts
  import { total } from "./outer";
  import * as shop from "./index";
  // The total is due.
  export const kit = { total };
  export const due = total([]) + kit.total([]) + shop.total([]);
  --- notes.yaml
  hook: total
`;

export function typescriptEdits(server, env = {}) {
  describe(`edits with ${server}`, () => {
    const project = sharedProject(TSCONFIG, env);
    const compile = () =>
      execFileSync(process.execPath, [path.join(REPOSITORY, "node_modules/typescript/lib/tsc.js"), "--noEmit"], {
        cwd: project.box.root,
        encoding: "utf8",
      });

    test.each([
      ["its declaration", { file_path: "cart.ts", symbol: "total" }],
      ["a use", { target: "pay.ts:L5:C21" }],
    ])("a rename from %s goes through barrels and keeps a shorthand property", async (_, target) => {
      const box = project.use(BARRELS);
      const preview = await project.apply("lsp_rename", { ...target, new_name: "sum" });
      expect(preview).toContain("pay.ts:L3 // The total is due.");
      expect(preview).toContain("notes.yaml:L1 hook: total");
      expect(box.read("index.ts") + box.read("outer.ts") + box.read("pay.ts")).toBe(
        `${dedent(`
        export { sum } from "./cart";
        export { sum } from "./index";
        export { sum as count } from "./index";
        import { sum } from "./outer";
        import * as shop from "./index";
        // The total is due.
        export const kit = { total: sum };
        export const due = sum([]) + kit.total([]) + shop.sum([]);
      `)}\n`,
      );
      expect(compile()).toBe("");
    });

    test("a renamed property keeps the variables of its shorthands, and may be spelled like a keyword", async () => {
      const box = project.use(`
        --- a.ts
        export interface Row { size: number }
        const size = 1;
        export const row: Row = { size };
        export function read({ size }: Row) { return size; }
      `);
      await project.apply("lsp_rename", { target: "Row.size", new_name: "default" });
      expect(box.read("a.ts")).toContain(
        "{ default: size };\nexport function read({ default: size }: Row) { return size; }",
      );
      expect(compile()).toBe("");
    });

    test("a rename reaches a sibling project that no configuration links", async () => {
      const box = project.use({
        "util/tsconfig.json": TSCONFIG["tsconfig.json"],
        "util/slug.ts": "export const slugify = (text: string) => text;\n",
        "web/tsconfig.json": TSCONFIG["tsconfig.json"],
        "web/page.ts": 'import { slugify } from "../util/slug";\nslugify("");\n',
      });
      await project.apply("lsp_rename", { target: "slugify", new_name: "toSlug" });
      await project.apply("lsp_move", { from_path: "util/slug.ts", to_path: "util/text/" });
      expect(box.read("web/page.ts")).toBe('import { toSlug } from "../util/text/slug";\ntoSlug("");\n');
    });

    test.each([
      [{ target: "total", new_name: "1 x" }, '"1 x" is not an identifier'],
      [{ target: "total", new_name: "" }, '"" is not an identifier'],
      [{ target: "total", new_name: "class" }, '"class" is a reserved word'],
      [{ target: "total", new_name: "total" }, "has that name already"],
      [{ target: "total", new_name: "other" }, "it is taken by function other — a.ts:L2"],
      [{ target: "total", new_name: "hidden" }, "at a.ts:L2 it would be confused with the hidden of a.ts:L2"],
      [{ target: "total", new_name: "parseInt" }, "confused with the parseInt of a.ts:L3"],
      [{ target: "a.ts:L3:C2", new_name: "parse" }, "parseInt belongs to a library"],
      [{ target: "tota", new_name: "sum" }, "No symbol tota in"],
    ])("%j is refused", async (args, message) => {
      project.use(`
        --- a.ts
        export function total(_: string) { return 1; }
        export function other(hidden: (_: string) => number) { return total("") + hidden(""); }
        parseInt("1");
      `);
      expect(await project.fail("lsp_rename", args)).toContain(message);
    });

    test("old errors that shift or spell the new name are not new", async () => {
      project.use(`
        --- a.ts
        export class Cart {}
        export const a = new Cart(), b: number = new Cart();
        export const c = new Cart().missing;
      `);
      await project.apply("lsp_rename", { target: "Cart", new_name: "ShoppingBasket" });
      await project.apply("lsp_move", { from_path: "a.ts", to_path: "lib/b.ts" });
    });

    test("a new error in a file that spells neither name is found, and needs force", async () => {
      const box = project.use(`
        --- a.ts
        export const first = 1;
        --- b.ts
        export const second = 2;
        --- all.ts
        export * from "./a";
        export * from "./b";
      `);
      const preview = await project.call("lsp_rename", { target: "first", new_name: "second" });
      expect(preview).toMatch(
        /new errors 1 \(\d files checked\)\nall.ts\n {2}L2 error Module ".\/a" has already exported/,
      );
      const { stage } = confirmation(preview);
      expect(await project.fail("lsp_confirm", { stage })).toContain("its preview had 1 new error");
      expect(box.read("a.ts")).toContain("first");
      expect(await project.call("lsp_confirm", { stage, force: true })).toMatch(
        /new errors 1 .*\nall.ts\n {2}\(d\d+\) L2 error/,
      );
      expect(await project.call("lsp_confirm", { action: "undo" })).toContain("new errors 0, resolved 1");
    });

    test("files that import each other move to different folders, and a folder moves with all in it", async () => {
      const box = project.use(`
        --- src/a.ts
        import type { B } from "./b.js";
        import { unit } from "./kit";
        export class A { b?: B; size = unit; }
        --- src/b.ts
        import { A } from './a';
        export class B extends A {}
        --- src/kit/index.ts
        export const unit = 1;
        --- src/kit/twice.ts
        import { unit } from ".";
        export { B } from "../b";
        export const twice = unit * 2;
        --- src/kit/logo.png
        not text
      `);
      const before = treeOf(box);
      await project.apply("lsp_move", { moves: "src/a.ts=>src/x/a.ts, src/b.ts=>src/y/z/c.ts, src/kit=>lib/kit" });
      expect(box.read("src/x/a.ts")).toMatch(/"..\/y\/z\/c.js";\n.*"..\/..\/lib\/kit/);
      expect(box.read("src/y/z/c.ts")).toContain("'../../x/a'");
      expect(box.read("lib/kit/logo.png")).toBe("not text\n");
      expect(compile()).toBe("");
      await project.call("lsp_confirm", { action: "undo" });
      expect(treeOf(box)).toEqual(before);
    });

    test("paths that the server does not follow are rewritten too: assets, mocks and URLs", async () => {
      const box = project.use(`
        --- assets.d.ts
        declare module "*.css";
        declare module "*.svg?raw";
        declare const vi: { mock(path: string): void };
        --- ui/button.ts
        import "./button.css";
        import icon from "../icon.svg?raw";
        import sizes from "./sizes.json";
        export const button = [icon, sizes.small, new URL("./button.css", import.meta.url), "./button.css"];
        --- ui/button.css
        --- ui/sizes.json
        { "small": 1 }
        --- icon.svg
        --- button.test.ts
        export {};
        vi.mock("./ui/button");
        vi.mock("./ui/button.js");
      `);
      await project.apply("lsp_move", { moves: "ui/button.ts=>ui/kit/index.ts,ui/sizes.json=>data/" });
      expect(
        box
          .read("ui/kit/index.ts")
          .match(/"\..*?"/g)
          .join(" "),
      ).toBe('"../button.css" "../../icon.svg?raw" "../../data/sizes.json" "../button.css" "../button.css"');
      expect(box.read("button.test.ts")).toContain('vi.mock("./ui/kit/index");\nvi.mock("./ui/kit/index.js");');
      expect(compile()).toBe("");
    });

    test("a diagnostic points to its fix, which still applies after its line has shifted", async () => {
      const files = archive(BARRELS);
      const box = project.use({ "cart.ts": files["cart.ts"], "pay.ts": "export const due = total([]);\r\n" });
      const [, target] = /lsp_fix with target (\S+)/.exec(
        await project.call("lsp_diagnostics", { file_path: "pay.ts" }),
      );
      box.write({ "pay.ts": `export const none = 0;\r\n${box.read("pay.ts")}` });
      expect(await project.apply("lsp_fix", { target })).toMatch(/index 0: Add import from ".\/cart"/);
      expect(box.read("pay.ts")).toMatch(/^import \{ total \} from ".\/cart";\r\n(\r\n)?export const none/);
      expect(compile()).toBe("");
      expect(await project.fail("lsp_fix", { target })).toContain("no longer reported");
    });

    test("imports are organized by kind", async () => {
      const box = project.use({
        "a.ts": "export const a = 1, b = 2;\n",
        "b.ts": 'import { b, a } from "./a";\nexport const c = a;\n',
      });
      await project.apply("lsp_fix", { target: "b.ts:L1", kind: "source.organizeImports" });
      expect(box.read("b.ts")).toMatch(/^import \{ a(, b)? \} from/);
    });

    test("another agent never sees a preview's text", async () => {
      project.use(BARRELS);
      const symbol = { file_path: "cart.ts", symbol: "total" };
      const previews = [
        ["lsp_rename", { ...symbol, new_name: "amount" }],
        ["lsp_move", { from_path: "cart.ts", to_path: "basket.ts" }],
      ];
      await expectTrialsUnseen(project, previews, { symbol, file: "pay.ts" });
    });
  });
}
