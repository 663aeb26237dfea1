import { existsSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { confirmation } from "../edits/support.ts";
import { runnableProject } from "./support.ts";

const BIN = path.resolve("node_modules/.bin");
const OPTIONS = '"strict": true, "module": "preserve", "types": []';

describe("moves of scripts", () => {
  const project = runnableProject({});
  const move = (command, moves) => project.keepsWorking(command, "lsp_move", { moves });
  const doubts = (moves) => project.doubts("lsp_move", { moves });

  test("require keeps its style: by stem, by folder, JSON, and a folder's own package.json", async () => {
    const box = project.use(`
      --- main.js
      console.log(require("./lib/db"), require("./lib/kit"), require("./lib/kit/"), require("./lib/sizes"), require("./lib/tool"));
      --- lib/db.js
      module.exports = [require("./sizes.json"), require("./kit").name, require(\`./tool\`)];
      --- lib/sizes.json
      [1]
      --- lib/kit/index.js
      exports.name = "a kit";
      --- lib/kit/part.js
      require(".");
      --- lib/tool/package.json
      { "main": "run" }
      --- lib/tool/run.js
      module.exports = "tool";
    `);
    await move(
      "node main.js",
      "lib/db.js=>store/é db.js,lib/kit=>kit,lib/sizes.json=>data/,lib/tool/run.js=>lib/tool/src/",
    );
    expect(box.read("main.js")).toContain(
      'require("./store/é db"), require("./kit"), require("./kit/"), require("./data/sizes")',
    );
    expect(box.read("lib/tool/package.json")).toContain('"src/run"');
    await move("node $(find kit -name part.js)", "kit/part.js=>kit/parts/");
    expect(box.read("kit/parts/part.js")).toContain('require("..")');
  });

  test("imports and exports are rewritten, and the specifiers that go through them stay", async () => {
    const box = project.use(`
      --- package.json
      { "name": "shop", "type": "module", "bin": { "shop": "src/db.js" },
        "imports": { "#db": { "node": "./src/db.js" }, "#util/*": "./src/util/*.js" },
        "exports": { "./db": "./src/db.js", "./util/*": "./src/util/*.js" } }
      --- src/db.js
      export default 1;
      --- src/util/sum.js
      export default 2;
      --- main.js
      import a from "#db";
      import b from "shop/db";
      import c from "#util/sum";
      import d from "shop/util/sum";
      console.log(a, b, c, d);
    `);
    const before = box.read("main.js");
    await move("node main.js", "src/db.js=>src/store/,src/util=>src/helpers");
    expect(box.read("main.js")).toBe(before);
    expect(box.read("package.json")).toContain('"shop": "src/store/db.js"');
    await move("node main.js", "src/helpers/sum.js=>src/helpers/math/add.js");
    expect(box.read("main.js")).toBe(before.replaceAll("/sum", "/math/add"));
    const { rows } = await doubts("src/helpers/math/add.js=>src/add.js");
    expect(rows).toEqual(expect.arrayContaining(["main.js:L3", "main.js:L4"]));
  });

  test("the compiler's aliases keep their style, and declarations, snapshots and mocks move along", async () => {
    const box = project.use(`
      --- tsconfig.json
      { "compilerOptions": { ${OPTIONS}, "noEmit": true, "paths": { "@/*": ["./src/*"], "@db": ["./src/db.ts"] } } }
      --- src/db.ts
      /// <reference path="globals.d.ts" />
      export const db: Id = 1;
      --- src/globals.d.ts
      type Id = number;
      --- src/legacy.js
      /** @type {import("./db").db} */
      export const old = 2;
      --- src/legacy.d.ts
      export const old: number;
      --- src/__mocks__/legacy.js
      export const old = 3;
      --- src/__snapshots__/db.ts.snap
      --- main.ts
      import { db } from "@db";
      import legacy = require("@/legacy");
      import { old } from "@/legacy.js";
      type Db = typeof import("@/db");
      console.log(db satisfies Db["db"], old, legacy.old);
    `);
    await move(`${BIN}/tsc && ${BIN}/tsx main.ts`, "src/db.ts=>src/store/,src/legacy.js=>src/old/v1.js");
    expect(box.read("main.ts").match(/"@.*?"/g)).toEqual(['"@db"', '"@/old/v1"', '"@/old/v1.js"', '"@/store/db"']);
    expect(box.read("src/store/db.ts")).toContain('path="../globals.d.ts"');
    expect(box.read("src/old/v1.js")).toContain('import("../store/db")');
    for (const file of ["old/v1.d.ts", "old/__mocks__/v1.js", "store/__snapshots__/db.ts.snap"])
      expect(existsSync(box.path(`src/${file}`)), file).toBe(true);
  });

  test("paths into the compiler's output follow their sources, and a bundler's are doubts", async () => {
    const box = project.use(`
      --- .gitignore
      dist
      --- package.json
      { "name": "shop", "exports": { "./db": { "types": "./dist/db.d.ts", "default": "./dist/db.js" } } }
      --- tsconfig.json
      { "compilerOptions": { "module": "node16", "types": [], "declaration": true, "rootDir": "src", "outDir": "dist" }, "include": ["src"] }
      --- src/db.ts
      export const db = 1;
      --- run.js
      console.log(require("shop/db").db, require("./dist/db").db);
    `);
    expect(await move(`rm -rf dist && ${BIN}/tsc && node run.js`, "src/db.ts=>src/store/")).toContain("build again");
    expect(box.read("package.json")).toContain('"types": "./dist/store/db.d.ts", "default": "./dist/store/db.js"');
    project.use({ "package.json": '{ "main": "dist/db.cjs" }', "src/db.ts": "export {};\n" });
    expect((await doubts("src/db.ts=>src/store.ts")).rows).toEqual(["package.json:L1"]);
  });

  test("the entries of a Svelte package follow their sources, and keep their public names", async () => {
    const manifest = (folder) => {
      const [types, svelte] = [`./dist/${folder}Card.svelte.d.ts`, `./dist/${folder}Card.svelte`];
      const exports = { "./Card.svelte": { types, svelte }, "./dates": `./dist/${folder}dates.js` };
      const typesVersions = { "*": { "Card.svelte": [types] } };
      return JSON.stringify({ scripts: { package: "svelte-package" }, exports, typesVersions }, null, 2);
    };
    const box = project.use({ "package.json": manifest(""), "src/lib/Card.svelte": "", "src/lib/dates.ts": "" });
    const preview = await project.call("lsp_move", {
      moves: "src/lib/Card.svelte=>src/lib/ui/,src/lib/dates.ts=>src/lib/ui/",
    });
    expect(preview).not.toMatch(/^unresolved/m);
    await project.call("lsp_confirm", confirmation(preview));
    expect(box.read("package.json")).toBe(manifest("ui/"));
  });

  test("paths from a script's own folder still lead to their files", async () => {
    const box = project.use(`
      --- src/read.js
      const { readFileSync } = require("fs"), path = require("path");
      const here = __dirname;
      const files = [path.join(__dirname, "data", "a.txt"), path.resolve(here, "./data/a.txt"), __dirname + "/data/a.txt"];
      for (const name of ["a"]) files.push(\`\${__dirname}/data/\${name}.txt\`, path.join(__dirname, "data", name + ".txt"));
      console.log(files.map((file) => readFileSync(file, "utf8")), path.join(__dirname, "..", "out"));
      --- src/url.mjs
      import { readFileSync } from "node:fs";
      const name = "one";
      console.log(readFileSync(new URL("data/a.txt", import.meta.url), "utf8"), (await import(\`./steps/\${name}.mjs\`)).default);
      --- src/steps/one.mjs
      export default 1;
      --- src/data/a.txt
      a
      --- main.mjs
      import "./src/read.js";
      import "./src/url.mjs";
    `);
    await move("node main.mjs", "src/read.js=>src/io/,src/url.mjs=>url.mjs");
    expect(box.read("src/io/read.js")).toContain(
      'path.join(__dirname, "..", "data", "a.txt"), path.resolve(here, "../data/a.txt")',
    );
    await move("node main.mjs", "src/data=>files,src/steps=>steps");
    expect((await doubts("steps/one.mjs=>steps/first.mjs")).rows).toEqual(["url.mjs:L3"]);
    box.write({ "src/root.js": "module.exports = { root: __dirname };\n" });
    expect((await doubts("src/root.js=>root.js")).rows).toEqual(["src/root.js:L1"]);
  });

  test("globs are rewritten, and are doubts where their keys or their files change", async () => {
    const box = project.use(`
      --- src/all.js
      export const pages = Object.values(import.meta.glob(["./pages/*.js", "!./pages/_*.js"]));
      export const icons = require.context("./icons", false);
      --- src/keyed.js
      export const home = import.meta.glob("./views/*.js")["./views/home.js"];
      --- src/pages/a.js
      --- src/views/home.js
      --- src/icons/a.svg
      --- src/other.js
    `);
    await project.apply("lsp_move", { moves: "src/all.js=>src/app/,src/pages/a.js=>src/pages/b.js" });
    expect(box.read("src/app/all.js").match(/"!?\..*?"/g)).toEqual([
      '"../pages/*.js"',
      '"!../pages/_*.js"',
      '"../icons"',
    ]);
    expect((await doubts("src/keyed.js=>src/app/")).rows).toEqual(["src/keyed.js:L1"]);
    expect((await doubts("src/other.js=>src/pages/")).rows).toEqual(["src/app/all.js:L1"]);
    expect((await doubts("src/icons/a.svg=>src/")).rows).toEqual(["src/app/all.js:L2"]);
  });

  test("a bundler's aliases are followed, and one that cannot be read is a doubt", async () => {
    const box = project.use(`
      --- package.json
      { "dependencies": { "lodash": "4" } }
      --- vite.config.js
      export default { resolve: { alias: [{ find: "~ui", replacement: path.resolve(__dirname, "src/ui") }] } };
      --- webpack.config.js
      module.exports = { resolve: { alias: { Shared: path.join(__dirname, "src", "shared") } } };
      --- index.html
      <script type="module" src="/src/main.js"></script>
      --- src/main.js
      import "~ui/button";
      import "Shared/debounce.js?worker";
      import "lodash/debounce";
      import "@unknown/other";
      --- src/ui/button.js
      --- src/shared/debounce.js
      --- src/other.js
    `);
    await project.apply("lsp_move", {
      moves: "src/ui/button.js=>src/ui/kit/,src/shared/debounce.js=>src/shared/wait.js,src/main.js=>src/app.js",
    });
    expect(box.read("src/app.js").match(/".*?"/g).join(" ")).toBe(
      '"~ui/kit/button" "Shared/wait.js?worker" "lodash/debounce" "@unknown/other"',
    );
    expect(box.read("index.html")).toContain('src="/src/app.js"');
    expect((await doubts("src/other.js=>src/else.js")).rows).toEqual(["src/app.js:L4"]);
  });

  test("stylesheets keep their partials, namespaces and URLs", async () => {
    const box = project.use(`
      --- css/main.scss
      @use "vars";
      @use "theme" as t;
      @import "reset", "./print.css";
      // @use "vars";
      a { color: vars.$red; background: url(logo.png), url("https://example.org/logo.png"); }
      --- css/_vars.scss
      $red: red;
      --- css/theme/_index.scss
      @forward "../vars";
      --- css/reset.scss
      --- css/print.css
      --- css/logo.png
    `);
    await project.apply("lsp_move", { moves: "css/_vars.scss=>css/base/_tokens.scss,css/logo.png=>img/my logo.png" });
    await project.apply("lsp_move", { moves: "css/main.scss=>main.scss" });
    expect(box.read("main.scss")).toBe(`@use "css/base/tokens" as vars;
@use "css/theme" as t;
@import "css/reset", "./css/print.css";
// @use "vars";
a { color: vars.$red; background: url("./img/my logo.png"), url("https://example.org/logo.png"); }
`);
    expect(box.read("css/theme/_index.scss")).toBe('@forward "../base/tokens";\n');
  });

  test("components' paths are rewritten although their servers may not run", async () => {
    const box = project.use({
      "svelte.config.js": "export default {};\n",
      "src/lib/mode.ts": "export const mode = 1;\n",
      "src/lib/a.css": "",
      "src/lib/a.png": "",
      "src/A.vue": `<script setup lang="ts">\r\nimport { mode } from './lib/mode'\r\n</script>\r\n<template><img src="./lib/a.png" :alt="import('./B.svelte')"></template>\r\n<style>@import "./lib/a.css";</style>\r\n`,
      "src/B.svelte": `<script>import { mode } from "$lib/mode.js";</script>\n<p>it's {#await import("./A.vue")}{/await}</p>\n`,
      "src/C.astro": '---\nimport A from "./A.vue";\n---\n<A></A><script>import "./lib/mode";</script>\n',
      "src/routes/+page.svelte": "<p>home</p>\n",
      "src/Tree.vue": "<template><Tree /></template>\n",
    });
    const preview = await project.call("lsp_move", { moves: "src/lib/mode.ts=>src/lib/ui/skin.ts,src/A.vue=>src/ui/" });
    expect(preview).not.toMatch(/^unresolved|^new errors [1-9]/m);
    await project.call("lsp_confirm", confirmation(preview));
    const paths = (file) => box.read(file).match(/(?<=["'])[.$][^"']*/g);
    expect(paths("src/ui/A.vue")).toEqual(["../lib/ui/skin", "../lib/a.png", "../B.svelte", "../lib/a.css"]);
    expect(paths("src/B.svelte")).toEqual(["$lib/ui/skin.js", "./ui/A.vue"]);
    expect(paths("src/C.astro")).toEqual(["./ui/A.vue", "./lib/ui/skin"]);
    expect(await project.call("lsp_move", { moves: "src/routes/+page.svelte=>src/routes/home/" })).toContain(
      "its URL or role changes",
    );
    expect(await project.call("lsp_move", { moves: "src/lib=>src/shared" })).toContain("`kit.files.lib`");
    expect(await project.call("lsp_move", { moves: "src/Tree.vue=>src/Branch.vue" })).toContain("a tag with no import");
  });

  test.each([
    ["nuxt", "pages/about.vue", "parts/card.vue"],
    ["next", "app/about/page.tsx", "app/about/card.tsx"],
    ["astro", "src/pages/about.astro", "src/pages/_card.astro"],
  ])("a route of %s is found by its place, and a file beside it is not", async (framework, route, other) => {
    project.use({ [`${framework}.config.js`]: "export default {};\n", [route]: "\n", [other]: "\n" });
    expect(await project.call("lsp_move", { moves: `${route}=>moved/` })).toContain("its URL or role changes");
    expect(await project.call("lsp_move", { moves: `${other}=>moved/` })).not.toMatch(/^unresolved/m);
  });
});
