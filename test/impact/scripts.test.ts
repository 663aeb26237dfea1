import { expect, test } from "vitest";
import { rows } from "../support/sandbox.ts";
import { sharedProject, testsIn, withoutHandles } from "./project.ts";

const project = sharedProject(`
  --- package.json
  { "private": true, "workspaces": ["core", "app"] }
  --- core/package.json
  { "name": "@shop/core", "main": "dist/index.js", "devDependencies": { "jest": "*" } }
  --- core/tsconfig.json
  { "compilerOptions": { "outDir": "dist", "rootDir": "src" } }
  --- core/src/index.ts
  export * from "./price.js";
  export { default as round } from "./round";
  export * as text from "./text";
  --- core/src/price.ts
  export type Price = { cents: number };
  export const add = (a: Price, b: Price): Price => ({ cents: a.cents + b.cents });
  export const ZERO = { cents: 0 };
  function halve(price: Price) {
    return price.cents / 2;
  }
  export { halve as half };
  --- core/src/round.ts
  export default function round(cents: number) {
    return Math.round(cents);
  }
  --- core/src/text.ts
  export function shout(text: string) {
    return text.toUpperCase();
  }
  --- core/test/add.test.ts
  import { add, ZERO } from "../src";
  test("add", () => add(ZERO, ZERO));
  --- core/test/half.test.ts
  import * as core from "../src/index";
  test("half", () => core.half(core.ZERO));
  --- core/test/shout.test.js
  const { shout } = require("../src/text");
  test("shout", () => shout("a"));
  --- app/package.json
  { "name": "app", "private": true }
  --- app/tsconfig.json
  { "compilerOptions": { "jsx": "preserve", "paths": { "#ui/*": ["./src/*"] } } }
  --- app/vitest.config.ts
  export default { test: { setupFiles: ["src/prepare.ts"] } };
  --- app/src/prepare.ts
  export const LIMIT = 1;
  console.log(LIMIT);
  --- app/src/badge.tsx
  const wrap = <T,>(view: T) => view;
  export const Badge = wrap(() => <b />);
  export const Page = () => (
    <div>
      <Badge />
    </div>
  );
  --- app/src/Till.vue
  <script setup lang="ts">
  import {
    round, // from "elsewhere"
  } from "@shop/core";
  </script>
  <template>{{ round(1) }}</template>
  --- app/src/Bill.svelte
  <script>
    import { round } from "../../core/src/index";
  </script>
  --- app/src/till.test.ts
  import Till from "#ui/Till.vue";
  test("till", () => Till);
  --- app/src/page.test.ts
  // import { round } from "@shop/core";
  test("page", async () => (await import("./badge")).Page());
`);

test.each([
  ["an arrow function behind a star export", "core/src/price.ts", "a.cents +", "a.cents -", ["add"]],
  ["a function under another name, through a namespace", "core/src/price.ts", "/ 2", "/ 3", ["half"]],
  ["a default export, through a package and a component", "core/src/round.ts", "Math.round", "Math.ceil", ["till"]],
  ["a module that is required", "core/src/text.ts", "Upper", "Lower", ["shout"]],
  ["a module that is imported late", "app/src/badge.tsx", "<div>", "<div id='a'>", ["page"]],
  ["a runner's set-up file", "app/src/prepare.ts", "log", "warn", ["page", "till"]],
])("a change in %s selects its tests", async (_, file, from, to, expected) => {
  project.edit(file, from, to);
  expect(testsIn(await project.call("lsp_impact"))).toEqual(expected);
});

test("each package's tests get their own runner, and exports are traced to its entry", async () => {
  project.edit("core/src/price.ts", "b: Price)", "b: Price, c = 0)");
  project.edit("core/src/round.ts", "Math.round", "Math.ceil");
  const answer = await project.call("lsp_impact");
  expect(answer.match(/^(public|run).*/gm)).toEqual([
    "public in @shop/core: add, round",
    "run: (cd app && npx vitest run src/till.test.ts)",
    "run: (cd core && npx jest test/add.test.ts)",
  ]);
});

test("a test runs for any change if its helper starts a program", async () => {
  project.box
    .write({
      "core/test/helper.ts":
        'import { execSync } from "node:child_process";\nexport const run = () => execSync("till");\nexport const ONE = 1;\n',
      "core/test/cli.test.ts": 'import { run } from "./helper";\ntest("cli", run);\n',
      "core/test/one.test.ts": 'import { ONE } from "./helper";\ntest("one", () => ONE);\n',
    })
    .commit();
  project.edit("core/src/price.ts", "/ 2", "/ 3");
  expect(testsIn(await project.call("lsp_impact"))).toEqual(["cli", "half"]);
});

test("a constructor's callers are those of its class, and not the word's other spellings", async () => {
  const text =
    'export class Till {\n  constructor() {}\n}\nexport const open = () => new Till();\nexport const KEY = "constructor";\n';
  project.box.write({ "core/src/till.ts": text }).commit();
  project.edit("core/src/till.ts", "constructor()", "constructor(id = 0)");
  const target = { target: "core/src/till.ts:L2:C3" };
  for (const [tool, args] of [["lsp_impact"], ["lsp_refs", target], ["lsp_calls", target]]) {
    const answer = await project.call(tool, args);
    expect(answer).toContain("new Till()");
    expect(answer).not.toContain("unresolved");
  }
});

test("a file's importers include components and other packages, and no comment", async () => {
  expect(rows(await project.call("lsp_refs", { target: "core/src/index.ts" }))).toEqual([
    "app/src/Bill.svelte:L2",
    "app/src/Till.vue:L2",
    "core/test/add.test.ts:L1",
    "core/test/half.test.ts:L1",
  ]);
});

test("a JSX tag is a call, an alias is a type, and an arrow function is a function", async () => {
  expect(await project.call("lsp_calls", { target: "Badge", direction: "in" })).toMatch(
    /callers 1\n.* function Page .* at L5 <Badge/,
  );
  expect(await project.call("lsp_calls", { target: "Page", direction: "out" })).toMatch(/callees 1\n.* Badge — /);
  const outline = await project.call("lsp_outline", { file_path: "price.ts" });
  expect(outline.match(/(?<=^ {2}\[\d+\] L[123] )\w+ \w+/gm)).toEqual(["type Price", "function add", "variable ZERO"]);
});

test("the map has the packages, entry points and most used names", async () => {
  expect(withoutHandles(await project.call("lsp_outline"))).toMatchInlineSnapshot(`
    "[hsp]
    map of . — 14 source files: TypeScript and JavaScript 12, Svelte 1, Vue 1
    packages and folders, with their source files
      ./ 14: app/ 7, core/ 7, package.json
      app/ 7: src/ 6, vitest.config.ts
      app/src/ 6: Bill.svelte, Till.vue, badge.tsx, page.test.ts, prepare.ts, till.test.ts
      core/ 7: src/ 4, test/ 3
      core/src/ 4: index.ts, price.ts, round.ts, text.ts
    entry points: core/src/index.ts (library @shop/core)
    tests: 5 files in 2 suites
      run: (cd core && npx jest)
      run: (cd app && npx vitest run)
    most depended on, with how many files import each
    core/src/round.ts
      L1 default function round(cents: number) — 2
    core/src/price.ts
      L3 const ZERO = { cents: 0 } — 0 and 2 tests
      L2 const add = (a: Price, b: Price): Price — 0 and 1 test
      L1 type Price = { cents: number } — 0
    app/src/Till.vue
      L1 the whole file — 0 and 1 test
    app/src/badge.tsx
      L3 const Page = () — 0
      L2 const Badge = wrap(() => <b />) — 0
    app/src/prepare.ts
      L1 const LIMIT = 1 — 0
    core/src/text.ts
      L1 function shout(text: string) — 0
    Pass a folder or a file as file_path for more."
  `);
});
