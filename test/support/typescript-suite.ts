import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { rows, sandbox } from "./sandbox.ts";

/** In two parts, or the test runner would look for the map itself. */
const SOURCE_MAP = ["//#", "sourceMappingURL=gone.d.ts.map"].join(" ");
const CONFIG = '{ "compilerOptions": { "module": "preserve", "types": [] }, "include": ["src"] }';

/** The gaps that TypeScript's servers leave. */
export function typescriptSuite(server, env = {}) {
  describe(`TypeScript with ${server}`, () => {
    test("references, callers and subtypes reach sibling projects, and what cannot be bound is listed", async () => {
      const box = sandbox(
        `
        --- util/tsconfig.json
        ${CONFIG}
        --- util/package.json
        { "name": "util-lib", "types": "src/index.ts" }
        --- util/src/index.ts
        export function slugify(text: string) { return text; }
        export class Base {}
        --- util/scripts/outside.ts
        import { slugify } from "../src";
        --- web/tsconfig.json
        ${CONFIG}
        --- web/src/page.ts
        import { Base, slugify as slug } from "../../util/src";
        export function page() { return slug("a"); }
        export class Page extends Base {}
        --- api/tsconfig.json
        ${CONFIG}
        --- api/src/route.ts
        import * as util from "util-lib";
        export function route() { return util.slugify("b"); }
        --- api/src/own.ts
        export const slugify = 1; // slugify, in a comment
        --- api/src/lost.ts
        import { slugify } from "not-installed";
        slugify(\`slugify \${slugify}\`);
      `,
        env,
      );
      mkdirSync(box.path("node_modules"));
      symlinkSync("../util", box.path("node_modules/util-lib"));
      const { call } = await box.connect();
      const target = "util/src/index.ts:L1";
      const answer = await call("lsp_refs", { target });
      expect([...new Set(rows(answer))], answer).toEqual([
        "api/src/route.ts:L2",
        "util/scripts/outside.ts:L1",
        "util/src/index.ts:L1",
        "web/src/page.ts:L1",
        "web/src/page.ts:L2",
      ]);
      expect(answer).toMatch(
        /\nunresolved 3: .*\n {2}api\/src\/lost.ts:L1 .*\n {2}api\/src\/lost.ts:L2 .*\n {2}api\/src\/lost.ts:L2 .*$/,
      );
      expect((await call("lsp_calls", { target, direction: "in" })).match(/(?<=\] )function \w+/g)).toEqual([
        "function route",
        "function page",
      ]);
      expect(await call("lsp_types", { target: "Base", direction: "sub" })).toMatch(
        /subtypes 1\n {2}\[\d+\] class Page — web\/src\/page.ts:L3/,
      );
      const groups = await call("lsp_grep", { query: "slugify" });
      expect(groups.match(/^\[\d+\] \w+ slugify — \S+/gm).map((row) => row.split(" ").at(-1))).toEqual([
        "util/src/index.ts:L1",
        "api/src/own.ts:L1",
      ]);
      expect(groups).toContain("unresolved 3:");
    });

    test("references reach JavaScript with no configuration, in both module systems", async () => {
      const users = Array.from({ length: 250 }, (_, id) => [
        `use/u${id}.mjs`,
        'import { slugify } from "../slug.mjs";\nslugify();\n',
      ]);
      const box = sandbox(
        {
          ...Object.fromEntries(users),
          "slug.mjs": "export function slugify() {}\n",
          "price.cjs": "function price() {}\nmodule.exports = { price };\n",
          "bill.cjs": 'const { price } = require("./price.cjs");\nprice();\n',
          "view.jsx": 'import { slugify } from "./slug.mjs";\nexport const view = <p>slugify it\'s {slugify()}</p>;\n',
        },
        env,
      );
      const { call } = await box.connect();
      for (let round = 0; round < 2; round++)
        expect(await call("lsp_refs", { target: "slugify", max_refs: 1 })).toMatch(
          /refs 503 in 252 files\n[^!]*offset 1\.$/,
        );
      const answer = await call("lsp_refs", { target: "price.cjs:L1" });
      expect(rows(answer), answer).toEqual(["bill.cjs:L1", "bill.cjs:L2", "price.cjs:L1", "price.cjs:L2"]);
    });

    test("arrow functions, class expressions, quoted keys and default exports are what they are", async () => {
      const box = sandbox(
        `
        --- tsconfig.json
        ${CONFIG}
        --- src/kit.ts
        export class Base {
          tap = () => {
            const step = double(1);
            return step;
          };
        }
        export const double = (n: number) => { const step = 2; return n * step; };
        export const step = 1;
        export const Held = class extends Base { open() {} };
        export const mix = () => class extends Base {};
        export const headers = { "content-type": 1, send: function () {} };
        export default function halve(n: number) { return n / 2; }
        export const triple = (n: number) => n * 3;
        --- src/nameless.ts
        export default function (size: number) { return size; }
        --- src/use.ts
        import half, { triple } from "./kit";
        import sized from "./nameless";
        [half(sized(1))].map(triple);
        export function press(base: import("./kit").Base) { return base.tap(); }
      `,
        env,
      );
      const { call } = await box.connect();
      const outline = await call("lsp_outline", { file_path: "kit.ts" });
      expect(outline.match(/(?<=\] L\d+ \w+ )\S+/g).join(" ")).toBe(
        "Base tap double step Held open mix headers content-type send halve triple",
      );
      expect(rows(await call("lsp_refs", { target: "step" }))).toEqual(["src/kit.ts:L8"]);
      expect(await call("lsp_refs", { target: "double" })).toContain("L3 Base::tap — ");
      expect(await call("lsp_types", { target: "Base", direction: "sub" })).toMatch(
        /subtypes 2\n.* class Held — src\/kit.ts:L9 .*\n.* class \(anonymous\) — src\/kit.ts:L10 /,
      );
      expect(rows(await call("lsp_refs", { target: "nameless.ts:L1" }))).toContain("src/use.ts:L3");
      expect(await call("lsp_refs", { target: "half" })).toMatch(/half stands for halve|L12 export default/);
      expect(await call("lsp_calls", { target: "press", direction: "out" })).toMatch(
        /callees 1\n.* tap — src\/kit.ts:L2 /,
      );
      expect(await call("lsp_calls", { target: "triple", direction: "in" })).toContain("src/use.ts:L3");
    });

    test("an import that leads to a compiled copy is followed to its source", async () => {
      const box = sandbox(
        `
        --- util/src/index.ts
        export function slugify() {}
        --- util/dist/index.d.ts
        export declare function slugify(): void;
        ${SOURCE_MAP}
        --- web/page.ts
        import { slugify } from "../util/dist";
      `,
        env,
      );
      const answer = await (await box.connect()).call("lsp_refs", { target: "slugify" });
      expect(rows(answer)).toEqual(["util/src/index.ts:L1", "web/page.ts:L1"]);
      expect(answer).not.toContain("unresolved");
    });

    test("a package installed, and a configuration changed, after the server started are seen", async () => {
      const box = sandbox(
        {
          "tsconfig.json": CONFIG,
          "node_modules/.keep": "",
          "src/app.ts": 'import { post } from "ledger";\nconst unused = post;\n',
        },
        env,
      );
      const { call } = await box.connect();
      const errors = async () => rows(await call("lsp_diagnostics", { file_path: "src" }));
      expect(await errors()).toEqual(["src/app.ts:L1"]);
      box.write({ "node_modules/ledger/index.d.ts": "export function post(): void;\n" });
      expect(await errors()).toEqual([]);
      box.write({ "tsconfig.json": CONFIG.replace('"types"', '"noUnusedLocals": true, "types"') });
      expect(await errors()).toEqual(["src/app.ts:L2"]);
    });

    test("odd paths, marks and line breaks shift no row", async () => {
      const file = "src/(admin)/été 1.ts";
      const box = sandbox(
        {
          "tsconfig.json": CONFIG,
          "src/tax.ts": "\uFEFFexport const $tax = 1;\r\nexport const tax = 2;\r\n",
          [file]:
            '\uFEFFimport { $tax } from "../tax";\r\n/* \u2028 \f */\r\nexport const port: number = `😀` + $tax;\r\n',
        },
        env,
      );
      const { call } = await box.connect();
      const answer = await call("lsp_refs", { target: "tax.ts:L1" });
      expect(rows(answer), answer).toEqual([`${file}:L1`, `${file}:L3`, "src/tax.ts:L1"]);
      expect(await call("lsp_refs", { target: "tax", include_declaration: false })).toMatch(
        /\nNo references for tax\.$/,
      );
      expect(rows(await call("lsp_diagnostics", { file_path: file }))).toEqual([`${file}:L3`]);
    });
  });
}
