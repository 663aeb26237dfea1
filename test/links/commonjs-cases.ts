import { describe, expect, test } from "vitest";
import { rename, runnableProject } from "./support.ts";

const RUN_JS = `"${process.execPath}" main.js`;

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
        console.log(Reflect.apply(require("./use").run, null, [text, new text.Page()]));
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

    test("a variable that holds a module is deleted if its own file does not use it", async () => {
      const used = 'const text = require("./text");\ntext.slug();\n';
      const box = project.use({
        "text.js": "exports.slug = () => 1;\n",
        "used.js": used,
        "main.js": 'const text = require("./text");\nconsole.log(1);\n',
      });
      expect(await project.fail("lsp_edit", { target: "used.js:L1:C7", action: "delete" })).toContain("has 1 use");
      const { preview, settle } = await project.doubts("lsp_edit", { target: "main.js:L1:C7", action: "delete" });
      expect(preview).toContain("may have effects");
      await settle({ skip: "unresolved" });
      expect([box.read("main.js"), box.read("used.js")]).toEqual(["console.log(1);\n", used]);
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
