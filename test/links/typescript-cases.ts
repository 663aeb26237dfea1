import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { confirmation } from "../edits/support.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { runnableProject } from "./support.ts";

const TSC = `"${process.execPath}" "${path.join(REPOSITORY, "node_modules/typescript/lib/tsc.js")}"`;
const RUN_JS = `"${process.execPath}" main.js`;
const RUN_TS = `${TSC} --outDir out && "${process.execPath}" out/main.js`;
const TSCONFIG = {
  ".gitignore": "out\ndist\nnode_modules\n",
  "tsconfig.json":
    '{ "compilerOptions": { "strict": true, "target": "es2022", "module": "nodenext", "jsx": "react", "types": [] }, "include": ["*.ts", "*.tsx"] }',
};

const rename = (project, command, target, new_name = "fresh") =>
  project.keepsWorking(command, "lsp_rename", { ...(typeof target === "string" ? { target } : target), new_name });

export function commonJsLinks(server, env = {}) {
  describe(`CommonJS with ${server}`, () => {
    const project = runnableProject({ "package.json": '{ "name": "shop", "dependencies": { "left-pad": "1" } }' }, env);
    const IMPORTERS = `
      --- index.js
      module.exports = { ...require("./text") };
      --- other.js
      exports.slug = () => "other";
      --- main.js
      const { slug } = require("./text");
      const { slug: aliased } = require("./index");
      const text = require("./text.js");
      const kit = { slug };
      function later() { const slug = require("./text").slug; return slug("D"); }
      const unknown = (page) => page.slug;
      console.log(slug("A"), aliased("B"), text.slug("C"), later(), text["slug"]("E"), kit.slug("F"), Object.keys(kit));
      console.log(require("./other").slug(), unknown(JSON.parse('{"sl' + 'ug":1}')), "slug");
    `;

    test.each([
      ["function slug(s) { return s; }\nmodule.exports = { slug };", "text.js:L1:C10"],
      ["function slug(s) { return s; }\nmodule.exports = { slug };", "main.js:L7:C43"],
      ["const slug = (s) => s;\nmodule.exports = {\n  slug: slug,\n};", "main.js:L1:C9"],
      ["function slug(s) { return s; }\nexports.slug = slug;", "text.js:L1:C10"],
      ["exports.slug = (s) => s;", "text.js:L1:C9"],
      ["module.exports.slug = function slug(s) { return s; };", "text.js:L1:C16"],
      ["var api = exports = module.exports = {};\napi.slug = function slug(s) { return s; };", "text.js:L2:C5"],
    ])("an export is renamed with all its importers: %j from %s", async (module, target) => {
      const box = project.use(IMPORTERS).write({ "text.js": `${module}\n` });
      await rename(project, RUN_JS, target);
      expect(box.read("text.js")).toBe(`${module.replaceAll("slug", "fresh")}\n`);
      expect(box.read("main.js")).toMatch(
        /^const \{ fresh \} = .*\nconst \{ fresh: aliased \}.*\n.*\nconst kit = \{ slug: fresh \}/,
      );
      expect(box.read("other.js")).toContain("exports.slug");
    });

    test("members of a prototype are followed through instances, `this`, inheritance and mixins", async () => {
      const files = `
        --- layer.js
        module.exports = Layer;
        function Layer(route) { this.route = route; }
        Layer.prototype.match = function match(url) { return url === this.route; };
        Object.assign(Layer.prototype, { misses(url) { var self = this; return !self.match(url); } });
        --- main.js
        const Base = require("./layer");
        function Exact(route) { Base.call(this, route); }
        require("util").inherits(Exact, Base);
        Exact.prototype.match = function (url) { return "exact " + Base.prototype.match.call(this, url); };
        function Other() { this.route = 0; }
        Other.prototype.match = function () { return this.route; };
        const layer = new Base("/");
        console.log(layer.match("/"), layer.route, new Exact("/").misses("/"), new Other().match(), "a".match(/a/)[0]);
      `;
      const box = project.use(files);
      const clash = await project.fail("lsp_rename", { target: "layer.js:L3:C17", new_name: "misses" });
      expect(clash).toContain("has that member already");
      await rename(project, RUN_JS, "layer.js:L3:C17");
      await rename(project, RUN_JS, "layer.js:L2:C30", "pattern");
      expect(box.read("layer.js")).toContain("this.pattern = route; }\nLayer.prototype.fresh = function fresh(");
      expect(box.read("main.js")).toContain("Other.prototype.match = function () { return this.route; };");
    });

    test("an unknown object is a doubt once the module is passed around, and for any member", async () => {
      project.use(`
        --- text.js
        exports.slug = (s) => s;
        class Page { title() { return 1; } }
        exports.Page = Page;
        --- use.js
        exports.run = (plugin, page) => [plugin.slug("a"), page.title(), require("left-pad").title];
        --- main.js
        const text = require("./text");
        console.log(require("./use").run(text, new text.Page()));
      `);
      expect((await project.doubts("lsp_rename", { target: "text.js:L1:C9", new_name: "toSlug" })).rows).toEqual([
        "use.js:L1",
      ]);
      expect((await project.doubts("lsp_rename", { target: "Page.title", new_name: "heading" })).rows).toEqual([
        "use.js:L1",
      ]);
    });

    test("a function's own copy of an export is renamed alone", async () => {
      const box = project.use(IMPORTERS).write({ "text.js": "exports.slug = (s) => s;\n" });
      await rename(project, RUN_JS, "main.js:L5:C26");
      expect(box.read("main.js")).toMatch(/const fresh = require\("\.\/text"\)\.\w+; return fresh\(/);
    });

    test("`this` in an exported function, a computed `require` and a framework's name are doubts", async () => {
      project.use(`
        --- kit.js
        function twice() { return this.once() * 2; }
        module.exports = { twice, once: () => 1 };
        --- plugin.js
        exports.start = () => 1;
        exports.handler = () => 2;
        --- main.js
        ["./plugin"].map((file) => require(file)).forEach((plugin) => plugin.start());
      `);
      for (const [target, where] of [
        ["kit.js:L2:C27", "kit.js:L1"],
        ["plugin.js:L1:C9", "main.js:L1"],
        ["plugin.js:L2:C9", "plugin.js:L2"],
      ])
        expect((await project.doubts("lsp_rename", { target, new_name: "other" })).rows).toEqual([where]);
    });

    test("a bundle is left to its build, and `exports` is not the workspace's to rename", async () => {
      const bundle = 'var text = load(1); text.slug("a");\n';
      const box = project.use({
        "text.js": "module.exports = { slug() {} };\nrun(module.exports);\n",
        "dist/all.js": bundle,
        "all.min.js": bundle,
      });
      await project.apply("lsp_rename", { target: "text.js:L1:C20", new_name: "toSlug" });
      expect(box.read("dist/all.js") + box.read("all.min.js")).toBe(bundle + bundle);
      expect(await project.fail("lsp_rename", { target: "text.js:L1:C8", new_name: "other" })).toContain(
        "CommonJS's own name",
      );
    });

    test("JSDoc follows a required class and a parameter", async () => {
      const box = project.use(`
        --- cart.js
        class Cart {}
        module.exports = { Cart };
        --- main.js
        const { Cart } = require("./cart");
        /** @param {Cart} basket */
        function show(basket) { return Object.keys({ basket }); }
        /** @type {import("./cart").Cart} */
        const cart = new Cart();
        console.log(show(cart));
      `);
      await rename(project, RUN_JS, "cart.js:L1:C7", "Trolley");
      await rename(project, RUN_JS, "main.js:L3:C15");
      expect(box.read("main.js")).not.toContain("Cart");
      expect(box.read("main.js")).toContain(
        "@param {Trolley} fresh */\nfunction show(fresh) { return Object.keys({ basket: fresh })",
      );
    });

    test("a default export's references include its uses under other names", async () => {
      project.use(`
        --- limit.js
        function limit(n) { return n; }
        module.exports = limit;
        --- panel.mjs
        export default function Panel() {}
        --- main.js
        const cap = require("./limit");
        cap(9);
        import("./panel.mjs").then((m) => m.default());
        import("./panel.mjs").then(({ default: View }) =>
          View());
      `);
      expect(await project.call("lsp_refs", { target: "limit.js:L1" })).toMatch(/main.js\n.* L1 .*\n.* L2 .*$/);
      expect(await project.call("lsp_refs", { target: "Panel" })).toMatch(/main.js\n.* L3 .*\n(.* L4 .*\n)+.* L5 /);
    });

    test("spies, mock factories and manual mocks name the module's export", async () => {
      const box = project.use(`
        --- mail.js
        exports.send = () => 1;
        --- __mocks__/mail.js
        exports.send = () => 2;
        --- mail.test.js
        const mail = require("./mail");
        jest.mock("./mail", () => ({ ...jest.requireActual("./mail"), send: jest.fn() }));
        jest.mock("node:net", () => { return { send: jest.fn() }; });
        test("send", () => { jest.spyOn(mail, 'send'); jest.spyOn(process, "send"); });
      `);
      await project.apply("lsp_rename", { target: "mail.js:L1:C9", new_name: "post" });
      expect(box.read("__mocks__/mail.js")).toContain("exports.post");
      expect(
        box
          .read("mail.test.js")
          .match(/send|post/g)
          .join(" "),
      ).toBe("post send send post send");
    });
  });
}

export function typeScriptLinks(server, env = {}) {
  describe(`TypeScript with ${server}`, () => {
    const project = runnableProject(TSCONFIG, env);

    test("strings and keys that name a member follow it, and those of a namesake stay", async () => {
      const box = project.use(`
        --- account.ts
        export interface Account { id: number; secret?: string }
        export interface Vault { secret: number }
        --- main.ts
        import type { Account, Vault } from "./account";
        type Shown = Omit<Account, "id" | 'secret'>;
        type Part = Pick<Account,
          "secret">;
        type Closed = Omit<Vault, "secret">;
        const shown: Required<Shown> = {};
        // @ts-expect-error
        type Hidden = Shown["secret"];
        const key: keyof Account = "secret";
        const get = <K extends keyof Account>(from: Account, name: K) => from[name];
        const labels: Record<keyof Account, string> = { id: "a", secret: "b" };
        const has = (one: Account | Date) => ["secret" in one];
        const account: Account = { id: 1, secret: "x" };
        const vault: Vault = { secret: 1 };
        const loose = { secret: true };
        const level: { kind: "open" | "secret" } = { kind: "secret" };
        if (level.kind === "secret") console.log("secret");
        console.log(account[key], get(account, "secret"), labels.secret, has(account), account.hasOwnProperty("secret"));
        console.log(Object.prototype.hasOwnProperty.call(account, "secret"), "secret" in vault, vault, loose);
      `);
      await rename(project, RUN_TS, "Account.secret");
      expect(box.read("main.ts").match(/secret/g)).toHaveLength(8);
    });

    test("a literal or a type that is assigned to the symbol's type shares its member", async () => {
      const box = project.use(`
        --- net.ts
        export interface Options { host: string; timeout?: number }
        export const open = (o: Options) => o.host + (o.timeout ?? 30);
        --- presets.ts
        export const quick = { timeout: 1 };
        export class Slow { host = "s"; timeout = 99; }
        export interface Job { host: string; timeout?: number }
        export const job: Job = { host: "j", timeout: 5 };
        --- main.ts
        import { open, type Options } from "./net";
        import { job, quick, Slow } from "./presets";
        const timeout = 2;
        const made: Options[] = ["m"].map((host) => ({ host, timeout }));
        console.log(open({ host: "a", ...quick }), open(new Slow()), made.map(open), quick.timeout, job);
      `);
      await rename(project, RUN_TS, "Options.timeout");
      expect(box.read("main.ts")).toContain("({ host, fresh: timeout })");
    });

    test("what the compiler cannot see is a doubt: casts, `any`, and a library's optional member", async () => {
      const box = project.use(`
        --- main.ts
        interface Row { id: number; note?: string }
        const raw: any = { id: 1, note: "n" };
        const read = (row: Row) => row.note;
        console.log(read(raw), raw.note);
        interface Style { minimumFractionDigits: number }
        const style: Style = { minimumFractionDigits: 2 };
        const wide = { ...style, useGrouping: false };
        console.log((1).toLocaleString("en", wide));
      `);
      const before = project.run(RUN_TS);
      const { rows, settle } = await project.doubts("lsp_rename", { target: "Row.note", new_name: "remark" });
      expect(rows.sort()).toEqual(["main.ts:L2", "main.ts:L4"]);
      await settle({ include: "unresolved" });
      expect(project.run(RUN_TS)).toBe(before);
      expect(box.read("main.ts")).not.toContain("note");
      const digits = await project.doubts("lsp_rename", { target: "Style.minimumFractionDigits", new_name: "digits" });
      expect(digits.rows).toEqual(["main.ts:L8"]);
    });

    test("a member that `Object.assign` fills is its source's, and one that only the runtime or a library reads is a doubt", async () => {
      const box = project.use(`
        --- main.ts
        type Failure = { key: string; text: string };
        class Fault { key!: string; constructor({ text, ...rest }: Failure) { Object.assign(this, rest); } toJSON() { return 1; } }
        const words = { yes: "ja" };
        class Tick implements Iterator<number> { next() { return { value: 1 }; } }
        console.log(new Fault({ key: "k", text: "t" }).key, Object.values(words), Tick.length);
      `);
      await rename(project, RUN_TS, "Fault.key");
      expect(box.read("main.ts")).not.toMatch(/\bkey\b/);
      for (const [target, where] of [
        ["Fault.toJSON", "main.ts:L2"],
        ["words.yes", "main.ts:L3"],
      ])
        expect((await project.doubts("lsp_rename", { target, new_name: "other" })).rows).toEqual([where]);
      expect(await project.fail("lsp_rename", { target: "Tick.next", new_name: "step" })).toContain(
        "belongs to a library",
      );
    });

    test("sorting imports is a doubt if one that only has effects changes places", async () => {
      project.use({
        "a.ts": "export const a = 1;\n",
        "z.ts": "export {};\n",
        "main.ts": 'import "./z";\nimport { a } from "./a";\nconsole.log(a);\n',
      });
      const { rows } = await project.doubts("lsp_fix", { target: "main.ts:L1", kind: "source.organizeImports" });
      expect(rows).toEqual(["main.ts:L1"]);
    });

    test("the literal that a test compares a value with has that value's members", async () => {
      const box = project.use(`
        --- main.ts
        interface Url { host: string; port?: number }
        const parse = (): Url[] => [{ host: "a", port: 1 }];
        const expect = (value: unknown) => ({ toEqual: (other: unknown) => JSON.stringify(value) === JSON.stringify(other) });
        const dock = (): { host: string; port: number } => ({ host: "b", port: 2 });
        console.log(expect(parse()).toEqual([{ host: "a", port: 1 }]), expect(dock()).toEqual({ host: "b", port: 2 }));
      `);
      await rename(project, RUN_TS, "Url.port");
      expect(box.read("main.ts")).toContain('toEqual({ host: "b", port: 2 })');
    });

    test("overloads, merged declarations, accessors, enum members and JSX props are one symbol each", async () => {
      const box = project.use(`
        --- kit.ts
        export const Shape = { sides: 3 };
        export type Shape = typeof Shape;
        export enum Colour { Red = "Red", Blue = "Blue" }
        export class Box { get size() { return 1; } set size(_) {} constructor(public depth = 1) { this.depth = depth; } }
        export function pad(text: string): string;
        export function pad(text: number): string;
        export function pad(text: unknown) { return " " + text; }
        export namespace pad { export const width = 1; }
        --- main.tsx
        import { Box, Colour, pad, Shape } from "./kit";
        const React = { createElement: (make: (props: any) => string, props: unknown) => make(props) };
        const Tag = ({ label }: { label?: string }) => label ?? "none";
        const key: keyof typeof Colour = "Red";
        const shape: Shape = Shape;
        const extra = { label: "b" };
        console.log(shape, Colour[key], Colour["Red"], new Box().size, new Box().depth, pad(1), pad.width, <Tag label="a" />, <Tag {...extra} />);
        import("./kit.js").then(({ pad }) => console.log(pad(2)));
      `);
      const before = project.run(RUN_TS);
      const targets = [
        "kit.ts:L1:C14",
        "Colour.Red",
        "kit.ts:L4:C24",
        "kit.ts:L4:C80",
        "kit.ts:L7:C17",
        "main.tsx:L3:C27",
      ];
      for (const [index, target] of targets.entries())
        await project.apply("lsp_rename", {
          target,
          new_name: "ABCDEFGHIJ".slice(index, index + [5, 3, 4, 5, 3, 5][index]),
        });
      expect(project.run(RUN_TS)).toBe(before);
      expect(box.read("main.tsx")).not.toMatch(/Shape|Red|size|depth|pad| as /);
    });

    test.each(["main.ts:L1:C10", "legacy.js:L1:C10"])(
      "JavaScript and its declaration file change together, from %s",
      async (target) => {
        const box = project.use(`
        --- legacy.js
        function digest(s) { return s.length; }
        class Hash { update() { return 1; } }
        module.exports = { digest, Hash };
        --- legacy.d.ts
        export function digest(s: string): number;
        export class Hash { update(): number }
        --- main.ts
        import { digest, Hash } from "./legacy.js";
        console.log(digest("abc"), new Hash().update());
      `);
        await rename(project, `${TSC} --outDir out && cp legacy.js out && node out/main.js`, target);
        await project.apply("lsp_rename", {
          file_path: target.startsWith("main") ? "legacy.d.ts" : "legacy.js",
          symbol: "update",
          new_name: "feed",
        });
        expect(box.read("legacy.js") + box.read("legacy.d.ts") + box.read("main.ts")).not.toMatch(/digest|update/);
      },
    );

    test("a name that the program or a snapshot reads is a doubt, and a title is not", async () => {
      project.use(`
        --- main.ts
        export class Timeout extends Error {}
        declare function test(title: string, run: () => boolean): void;
        test("Timeout", () =>
          new Timeout().constructor.name === "Timeout");
        --- __snapshots__/main.ts.snap
        exports[\`Timeout 1\`] = \`
        Timeout {}\`;
      `);
      const { rows } = await project.doubts("lsp_rename", { target: "Timeout", new_name: "Late" });
      expect(rows.sort()).toEqual(["__snapshots__/main.ts.snap:L2", "main.ts:L4"]);
    });

    test.each([true, false])("a package that is imported through its build folder (built: %s)", async (isBuilt) => {
      const config =
        '{ "compilerOptions": { "strict": true, "module": "nodenext", "declaration": true, "outDir": "dist", "rootDir": "src", "types": [] } }';
      const box = project.use(`
        --- core/package.json
        { "name": "@shop/core", "exports": { ".": { "types": "./dist/index.d.ts", "default": "./dist/index.js" } } }
        --- core/tsconfig.json
        ${config}
        --- core/src/index.ts
        export * from "./cart";
        --- core/src/cart.ts
        export function total(n: number) { return n; }
        export class Cart { count() { return 1; } }
        --- app/package.json
        { "name": "app" }
        --- app/tsconfig.json
        ${config}
        --- app/src/main.ts
        import { Cart, total } from "@shop/core";
        import * as core from "@shop/core";
        console.log(total(1), core.total(2), { total }, new Cart().count());
      `);
      mkdirSync(box.path("node_modules/@shop"), { recursive: true });
      symlinkSync(box.path("core"), box.path("node_modules/@shop/core"));
      const build = `${TSC} -p core && ${TSC} -p app && node app/dist/main.js`;
      for (const target of ["total", "Cart.count"]) {
        if (isBuilt) project.run(build);
        const preview = await project.call("lsp_rename", {
          target,
          file_path: "core/src/cart.ts",
          new_name: `${target.split(".").pop()}Up`,
        });
        expect(preview).toMatch(/^new errors 0 /m);
        await project.call("lsp_confirm", confirmation(preview));
      }
      expect(project.run(build)).toBe("1 2 { total: [Function: totalUp] } 1\n");
    });
  });
}
