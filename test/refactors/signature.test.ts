import { describe, expect, test } from "vitest";
import { TSCONFIG } from "../edits/support.ts";
import { runnableProject } from "../links/support.ts";
import { REPOSITORY, sandbox } from "../support/sandbox.ts";
import { pythonSignatures } from "./signature-python.ts";
import { signatureCases } from "./signature-support.ts";

describe("Python", () => pythonSignatures({}));

describe("TypeScript", () => {
  const project = runnableProject(TSCONFIG);
  const bin = `${REPOSITORY}/node_modules/.bin`;
  const changes = signatureCases(
    project,
    `${bin}/tsc --module commonjs --moduleResolution bundler --lib es2022,dom --skipLibCheck --outDir ../out && node ../out/main.js`,
  );

  changes(
    "interfaces, implementations and overloads gain an optional parameter, each in its own form",
    { target: "Square.area", add: "log = false", value: "true" },
    `
    --- shape.ts
    export interface Shape { area(unit: string, scale?: number«→, log?: boolean»): number }
    export abstract class Base implements Shape { abstract area(unit: string, scale?: number«→, log?: boolean»): number }
    export class Square extends Base {
      area(unit: string, scale = 1«→, log = false») { return scale }
    }
    export class Cube extends Square {
      override area(unit: string, scale?: number«→, log = false») { return super.area(unit, scale«→, true») * 6 }
    }
    export const dot: Shape = { area: () => 0 };
    export const line: Shape = { area(unit, scale«→, log = false») { return scale ?? 0 } };
    --- main.ts
    import { Cube, dot, line, type Shape, Square } from "./shape";
    const shapes: (Shape | undefined)[] = [new Cube(), dot, line];
    console.log(shapes.map((shape) => shape?.area("m"«→, undefined, true»)));
    console.log(Square.prototype.area.call(new Square(), "m", 2«→, true»));
    `,
  );

  changes(
    "nested and multi-line calls are reordered with their comments",
    { target: "join", order: "right,left" },
    `
    --- join.ts
    export function join(«left: string, right: string→right: string, left: string»): string;
    export function join(«left: number, right: string→right: string, left: number»): string;
    export function join<T>(«left: T, right: string→right: string, left: T») { return \`\${left}-\${right}\` }
    --- main.ts
    import { join as glue } from "./join";
    import * as all from "./join";
    type Join = typeof all.join;
    console.log(glue(«glue(1, "a,)"), /* end */ "b"→/* end */ "b", glue("a,)", 1)»));
    console.log(all.join(
    «	"a", // left
    	"b"→	"b",
    	"a" // left»
    ));
    `,
  );

  changes(
    "a constructor is followed through subclasses",
    { target: "Cart", add: "size: number", value: "0" },
    `
    --- main.ts
    class Cart {
      constructor(«→size: number, »readonly owner = "nobody") {}
      static make(): Cart { return new this(«→0») }
    }
    class Basket extends Cart {}
    class Bag extends Basket {
      static of() { return new Bag(«→0, »"bag") }
    }
    const all: Cart[] = [new Cart«→(0)», new Basket(«→0, »"a"), Bag.of(), Cart.make()];
    console.log(all.map((one) => one instanceof Cart && one.owner));
    `,
  );

  changes(
    "a method is followed where its object is taken apart",
    { target: "add", remove: "unused" },
    `
    --- counter.ts
    export function useCounter() {
      return { add(«unused: string, →»n: number) { return n + 1 } };
    }
    --- main.ts
    import { useCounter } from "./counter";
    const { add } = useCounter();
    const { add: plus } = useCounter();
    console.log(add(«"a", →»1), plus(«"a", →»2), useCounter().add(«"a", →»3));
    `,
  );

  changes(
    "an arrow function gains parentheses, and one that is used as a value is a doubt",
    { target: "double", add: "times = 2" },
    `
    --- main.ts
    const double = (n: number«→, times = 2») => n * 2;
    console.log(new Set([double]).size);‽
    console.log(double(...([1] as [number])));‽
    console.log(double(1));
    `,
    { settle: { skip: "unresolved" } },
  );

  changes(
    "a callback is wrapped where its new parameter could get an argument",
    { target: "double", add: "times = 2" },
    `
    --- main.ts
    const double = (n: number«→, times = 2») => n * 2;
    console.log([1, 2].map(«double→(n) => double(n)»));
    Promise.resolve(1).then(double).then(console.log);
    `,
  );

  changes(
    "a callback goes on getting its old arguments, also inside a call that changes",
    { target: "label", add: "mark: string", value: '"!"', remove: "unused" },
    `
    --- text.ts
    export function label(«unused: unknown, →»index: number«→, mark: string») { return \`#\${index}\` }
    --- main.ts
    import * as text from "./text";
    console.log(text.label(«0, →»["a", "b"].map(«text.label→(_unused, index) => text.label(index, "!")»).length«→, "!"»));
    `,
  );

  changes(
    "a function that is returned in an object is followed to those who take it from there",
    { target: "main.ts:L2:C12", order: "by,from" },
    `
    --- main.ts
    function useCounter() {
      function step(«from: number, by: number→by: number, from: number») { return from - by }
      function back(n: number) { return step(«n, 1→1, n») }
      return { step, back };
    }
    const { step } = useCounter();
    const { step: move } = useCounter();
    console.log(step(«5, 1→1, 5»), move(«6, 1→1, 6»), useCounter().step(«7, 1→1, 7»), useCounter().back(3));
    `,
  );

  changes(
    "a returned function that nothing takes by name, and a callback that uses `this`, are doubts",
    { target: "main.ts:L2:C12", add: "times = 1" },
    `
    --- main.ts
    function action() {
      function destroy(this: unknown«→, times = 1») { return typeof this }
      [1].forEach(destroy, "host");‽
      return { destroy };‽
    }
    console.log(Object.keys(action()));
    `,
    { settle: { skip: "unresolved" } },
  );

  test("a parameter that is a field in use, or is used in shorthand, stays", async () => {
    project.use(`
      --- main.ts
      export class Cart { constructor(readonly owner: string, size: number, unit: string) { console.log({ size }, { unit: (unit: string) => unit }) } }
      console.log(new Cart("a", 1, "m").owner);
    `);
    for (const remove of ["owner", "size"])
      expect(await project.fail("lsp_signature", { target: "Cart", remove })).toMatch(/cannot be removed/);
    await project.apply("lsp_signature", { target: "Cart", remove: "unit" });
  });
});

describe("JavaScript", () => {
  const project = runnableProject({ "package.json": '{ "name": "shop" }' });
  const changes = signatureCases(project, "node main.js");

  changes(
    "CommonJS exports are followed under any name, with their declaration file",
    { target: "total", file_path: "cart.js", add: "rate: number", value: "1" },
    `
    --- cart.js
    function total(amount, tax«→, rate») { return amount + (tax || 0) }
    module.exports = { total, sum: total };
    --- cart.d.ts
    export function total(amount: number, tax: number«→, rate: number»): number;
    --- main.js
    const cart = require("./cart");
    const { total, total: addUp } = require("./cart");
    const price = require("./cart").total;
    console.log(cart.total(1«→, undefined, 1»), total(1, 2«→, 1»), addUp(1, 2«→, 1»), price(1, 2«→, 1»), cart.sum(1, 2«→, 1»));
    `,
  );

  changes(
    "a module that is one function is followed to its importers",
    { target: "total", remove: "unused" },
    `
    --- cart.js
    module.exports = function total(«unused, →»amount) { return amount };
    --- other.js
    exports.due = require("./cart")(«0, →»3);
    --- main.js
    const addUp = require("./cart");
    console.log(addUp(«0, →»1), require("./other").due);
    `,
  );

  changes(
    "a class is followed to super and to the subclasses that inherit its constructor",
    { target: "Base", remove: "unused" },
    `
    --- base.js
    class Base {
      constructor(«unused, →»size) { this.size = size }
    }
    exports.Base = Base;
    --- main.js
    const { Base } = require("./base");
    class Big extends Base { constructor() { super(«0, →»9) } }
    class Same extends Base {}
    console.log(new Big().size, new Same(«0, →»1).size, new Base(«0, →»2).size);
    `,
  );

  changes(
    "a function that is a variable and a member at once is followed as both",
    { target: "main.js:L2:C7", remove: "unused" },
    `
    --- main.js
    const state = {};
    const peek = state.look = («unused, →»n) => n;
    console.log(peek(«0, →»1), state.look(«0, →»2));
    `,
  );

  changes(
    "arguments, and a call by a computed name, are doubts",
    { target: "onSave", remove: "unused" },
    `
    --- main.js
    class Form {
      onSave(«unused→») { return arguments.length }‽
      fire(kind) { return this["on" + kind]() }‽
    }
    console.log(new Form().fire("Save"));
    `,
    { settle: { skip: "unresolved" } },
  );

  test("a value that a file cannot see is a doubt, although no compiler checks it", async () => {
    project.use(`
      --- cart.js
      const RATE = 1;
      exports.total = function (amount) { return amount * RATE };
      exports.total(1);
      --- main.js
      require("./cart").total(2);
    `);
    const { rows } = await project.doubts("lsp_signature", { target: "total", add: "rate", value: "Math.abs(RATE)" });
    expect(rows).toEqual(["main.js:L1"]);
  });
});

test("a language without a query is unsupported", async () => {
  const { call } = await sandbox({ "run.sh": "greet() { echo hi; }\n" }).connect();
  expect(await call("lsp_signature", { target: "greet", add: "name" })).toMatch(/unsupported.*no signature query/);
});
