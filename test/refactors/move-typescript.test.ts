import path from "node:path";
import { expect, test } from "vitest";
import { runnableProject } from "../links/support.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { argumentsOf, expectMove } from "./move-support.ts";

const compilerOptions = {
  strict: true,
  target: "es2022",
  module: "preserve",
  verbatimModuleSyntax: true,
  noUnusedLocals: true,
  types: [],
  paths: { "@/*": ["./src/*"] },
};
const project = runnableProject({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
const TSX = `node ${JSON.stringify(path.join(REPOSITORY, "node_modules/tsx/dist/cli.mjs"))} main.ts`;
const MODULE = '--- package.json\n{ "type": "module", "private": true }\n';
const moves = (title, move, archive) => test(title, () => expectMove(project, TSX, move, MODULE + archive));
const movesCommonJs = (title, move, archive) =>
  test(title, () => expectMove(project, "node main.js", move, `--- package.json\n{}\n${archive}`));

moves(
  "declarations take their comments, overloads and imports, and every kind of importer follows",
  "total,Price src/cart.ts src/money/sums.ts",
  `--- src/rates.ts
export const RATE = 2
export type Unit = 'kg'
export default 3
--- src/cart.ts
import three, { RATE, type Unit } from './rates.js'

interface Item {
  unit?: Unit
}

export type Price = number

/** Adds up. */
export function total(item: Item): Price
export function total(item: number): Price
export function total(_item: Item | number): Price {
  return RATE * three // at least
}

export const cart = { total, unit: 'kg' as Unit }
--- src/index.ts
export * from './cart.js'
export { total as sum, cart as basket } from './cart.js'
--- main.ts
import * as all from '@/cart'
import type { Price } from '@/cart'
import {
  cart,
  total as add,
} from './src/cart.js'
import { sum, total } from './src/index.js'

const { total: late } = await import('./src/cart.js')
const price: Price & import('./src/cart.js').Price & all.Price = add(1)
console.log(price, all.total(1), all.cart.unit, cart.total(1), sum(1), total(1), late(1))
`,
);

moves(
  "an existing file gains the code before its first use, and a second default export gets a name",
  "Base src/base.ts src/pay.ts",
  `--- src/base.ts
const size = 2;
let count = 0;

export default class Base {
  static size = size;
  count = count;
}

export function bump() {
  count++;
}
--- src/pay.ts
import Parent, { bump } from "./base";

bump();

export default class Pay extends Parent {}
--- main.ts
import Pay from "./src/pay";
import Base from "./src/base";

console.log(new Pay().count, Base.size);
`,
);

moves(
  "a cycle between functions is harmless, and lists of exports follow",
  "total src/cart.ts src/sums.ts",
  `--- src/cart.ts
"use client";

const fee = () => 1;
const total = () => fee();
const pay = () => total();

export { pay, total, total as sum };
export default total;
--- main.ts
import main, { pay, sum, total } from "./src/cart";

console.log(main(), pay(), sum(), total());
`,
);

moves(
  "a module that is used as a value goes on offering the name",
  "total src/cart.ts src/sums.ts",
  `--- src/cart.ts
export const total = 1;
export const other = 2;
--- main.ts
import * as cart from "./src/cart";

console.log(Object.keys(cart).sort());
`,
);

moves(
  "a star merges the file and deletes it",
  "* src/cart.ts src/pay.ts",
  `--- src/rates.ts
export const RATE = 2;
--- src/cart.ts
import { fee } from "./pay";
export { RATE } from "./rates";

const total = () => fee();
console.log("loaded");

export { total };
--- src/pay.ts
export const fee = () => 1;
--- src/index.ts
export * from "./cart";
--- main.ts
import "./src/cart";
import { RATE } from "./src/cart";
import { total } from "./src";

console.log(total(), RATE);
`,
);

movesCommonJs(
  "CommonJS with one object of exports",
  "total lib/cart.js lib/sums.js",
  `--- lib/cart.js
'use strict';

const path = require('path');
const { EOL, tmpdir } = require('os');

function fee() {
  return tmpdir.length;
}

function total() {
  return path.sep + EOL + fee();
}

module.exports = { total };
--- main.js
const cart = require('./lib/cart');
const { total } = require('./lib/cart');
const sum = require('./lib/cart').total;

console.log(cart.total(), total(), sum(), require('./lib/cart').total());
`,
);

movesCommonJs(
  "CommonJS with assignments to exports",
  "total,Cart lib/cart.js lib/pay.js",
  `--- lib/cart.js
exports.total = function () {
  return 1;
};

function Cart() {}

Cart.prototype.sum = function () {
  return exports.total();
};

exports.Cart = Cart;

exports.twice = function () {
  return exports.total() + this.total();
};
--- lib/pay.js
const fee = 1;

module.exports = {
  fee,
};
--- main.js
const { Cart, total, twice } = require('./lib/cart');

console.log(new Cart().sum(), total(), require('./lib/cart').twice(), twice.length);
`,
);

movesCommonJs(
  "an export that has the name of a variable",
  "etag lib/cart.js lib/tags.js",
  `--- lib/cart.js
const etag = require('path').basename;

exports.etag = function (body) {
  return etag(body);
};

exports.weak = function (body) {
  return 'W/' + exports.etag(body) + etag(body);
};
--- main.js
const cart = require('./lib/cart');

console.log(cart.etag('a/b'), cart.weak('c/d'));
`,
);

movesCommonJs(
  "a function joins the exports that it uses and that have no variable",
  "isSlash lib/cart.js lib/codes.js",
  `--- lib/cart.js
const { SLASH } = require('./codes');

const isSlash = (code) => code === SLASH;

exports.starts = (text) => isSlash(text.charCodeAt(0));
--- lib/codes.js
module.exports = {
  SLASH: 47,
};
--- main.js
console.log(require('./lib/cart').starts('/a'));
`,
);

test("code cannot move into a module that it requires as a whole", async () => {
  project.use({
    "view.js": "function View() {}\nmodule.exports = View;\n",
    "app.js": 'const View = require("./view");\nexports.make = () => new View();\n',
  });
  expect(await project.fail("lsp_move", argumentsOf("make app.js view.js"))).toContain(
    "uses that file's exports as a whole, as View at app.js:L2",
  );
});

test("a cycle through a component fails only in a script that runs when the component loads", async () => {
  const preview = (script) => {
    project.use({
      "cart.ts": "export const total = 1;\n",
      "index.ts": 'import "./Bill.svelte";\n',
      "Bill.svelte": `<script${script}>\n  import { total } from "./cart.js";\n  const due = total + 1;\n</script>\n`,
    });
    return project.call("lsp_move", argumentsOf("total cart.ts index.ts"));
  };
  expect(await preview("")).toContain("new errors 0");
  expect(await preview(" module")).toContain("Bill.svelte would need total before it is defined");
});

test("importers in components follow", async () => {
  project.use(`--- src/cart.ts
export const total = 1;
export const other = 2;
--- src/A.vue
<script setup lang="ts">
import * as cart from "@/cart";
</script>
<template><p :title="cart.other">{{ cart.total }}</p></template>
--- src/B.svelte
<script>
  import { other, total } from "./cart.js";
</script>
{total}{other}
`);
  const preview = await project.call("lsp_move", argumentsOf("total src/cart.ts src/sums.ts"));
  expect(preview).toContain('L3 + import * as sums from "@/sums";');
  expect(preview).toContain('+ <template><p :title="cart.other">{{ sums.total }}</p></template>');
  expect(preview).toContain('L2 + import { other } from "./cart.js";\n  L3 + import { total } from "./sums.js";');
});

test.each([
  ["ts", "export class Base {}\nexport class Cart extends Base {}\nexport const make = () => new Cart();\n"],
  ["js", "const Base = 1;\nconst Cart = () => Base;\nexports.make = () => Cart();\n"],
])("a cycle that fails at load time is an error (%s)", async (extension, text) => {
  project.use({ [`cart.${extension}`]: text });
  const preview = await project.call("lsp_move", argumentsOf(`Cart cart.${extension} new.${extension}`));
  expect(preview).toMatch(/import cycle .*Move Base too[\s\S]*"force":true/);
});

test("a library that only a comment still names is no longer imported", async () => {
  project.use({
    "cart.js":
      'const { Buffer } = require("buffer");\nexports.size = () => Buffer.poolSize;\n/** @param {Buffer} data */\nexports.show = (data) => data;\n',
  });
  await project.apply("lsp_move", argumentsOf("size cart.js sizes.js"));
  expect(project.box.read("cart.js")).toBe("/** @param {Buffer} data */\nexports.show = (data) => data;\n");
});

test("what a file runs on loading is a doubt if the move makes another file load it", async () => {
  project.use({
    "cart.ts": "export const total = 1;\nexport const other = total + 1;\n",
    "report.ts":
      'import { other } from "./cart";\nconst width = 2;\nexport const line = () => width;\nMath.abs(other);\n',
    "job.ts": "export const name = 1;\nMath.random();\n",
    "pay.ts": "export const fee = 1;\n",
  });
  const doubts = async (move) => (await project.doubts("lsp_move", argumentsOf(move))).rows;
  expect(await doubts("total cart.ts job.ts")).toEqual(["job.ts:L2"]);
  expect(await doubts("line report.ts pay.ts")).toEqual(["report.ts:L4"]);
  await project.apply("lsp_move", argumentsOf("total cart.ts pay.ts"));
});

test("a mock of the source is a doubt", async () => {
  project.use({
    "cart.ts": "export const total = 1;\nexport const other = 2;\n",
    "cart.test.ts": 'declare const vi: { mock(path: string): void };\nvi.mock("./cart");\nexport {};\n',
  });
  expect((await project.doubts("lsp_move", argumentsOf("total cart.ts sums.ts"))).rows).toEqual(["cart.test.ts:L2"]);
});

test.each([
  ["bump cart.ts new.ts", /count is assigned at cart.ts:L2.*Move count too/],
  ["count cart.ts new.ts", /Move bump too/],
  ["get cart.ts pay.ts", /fetch, which the moved code uses, clashes with another fetch at pay.ts:L1/],
  ["app app.js new.js", /sets all of module.exports/],
  ["get cart.ts new.js", /TypeScript cannot go into a JavaScript file/],
  ["get cart.ts broken.ts", /broken.ts:L1 cannot be parsed/],
])("%s is refused", async (move, message) => {
  project.use({
    "cart.ts": "let count = 0;\nexport const bump = () => count++;\nexport const get = () => fetch('');\n",
    "pay.ts": "export const fetch = 1;\n",
    "app.js": "var app = (module.exports = {});\n",
    "broken.ts": "export function open() {\n",
  });
  expect(await project.fail("lsp_move", argumentsOf(move))).toMatch(message);
});
