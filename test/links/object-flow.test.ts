import { expect, test } from "vitest";
import { rename, runnableProject } from "./support.ts";

const RUN = `"${process.execPath}" main.js`;
const project = runnableProject({ "package.json": '{ "name": "shop" }' });

/** Renames the first `size`. Each `size` must change, and each `Size` stands for one that must stay. */
async function expectRename(files) {
  const texts = (change) => Object.fromEntries(Object.entries(files).map(([file, text]) => [file, change(text)]));
  const box = project.use(texts((text) => text.replaceAll("Size", "size")));
  const [[file, text]] = Object.entries(files);
  const lines = text.slice(0, text.indexOf("size")).split("\n");
  await rename(project, RUN, `${file}:L${lines.length}:C${lines.at(-1).length + 1}`);
  expect(Object.fromEntries(Object.keys(files).map((one) => [one, box.read(one)]))).toEqual(
    texts((one) => one.replaceAll("size", "fresh").replaceAll("Size", "size")),
  );
}

test("defaults keep one name with the objects that take their place, and part from the caller's options", () =>
  expectRename({
    "cut.js": `const defaults = { size: 2, mark: "-" };
function normalize(given) {
  if (!given) return defaults;
  return { size: "Size" in given ? given.Size : defaults.size, mark: "+" };
}
const cut = (text, options) => text.slice(0, options.size) + options.mark;
module.exports = (text, given) => cut(text, normalize(given));
`,
    "main.js": `const cut = require("./cut");
console.log(cut("abcdef"), cut("abcdef", { Size: 4, mark: "" }), JSON.parse("{}").Size, "Size");
`,
  }));

test("objects are followed through arrays, callbacks, spreads, patterns and imports", () =>
  expectRename({
    "boxes.mjs": `export const boxes = [{ size: 1 }];
export function add(box) { boxes.push({ ...box }); }
export default (visit) => boxes.filter(Boolean).map((box) => visit(box));
`,
    "main.js": `require("child_process").execFileSync(process.execPath, ["use.mjs"], { stdio: "inherit" });\n`,
    "use.mjs": `import each, { add, boxes } from "./boxes.mjs";
const has = Object.prototype.hasOwnProperty;
add(Object.assign({}, { size: 2 }));
function show(all) { for (const { size: own } of all) console.log(own); }
function other(font) { return font.Size; }
show(boxes);
console.log(each((box) => has.call(box, "size") && box.size), other({ Size: 9 }));
`,
  }));

test("classes that stand in for each other keep one name, and another stays", () =>
  expectRename({
    "shapes.js": `class Square { size() { return 1; } }
function Circle() {}
Circle.prototype.size = function () { return 2; };
class Font { Size() { return 3; } }
class Tile extends Square {}
module.exports = { Tile, Circle, Font };
`,
    "main.js": `const { Tile, Circle, Font } = require("./shapes");
class Frame { constructor(shape) { this.shape = shape; } measure() { return this.shape.size(); } }
class Border extends Frame {}
function points(font) { return font.Size(); }
console.log(new Border(new Tile()).measure(), new Frame(new Circle()).measure(), points(new Font()));
`,
  }));

test("in TypeScript, a literal that gets to the member's reader through `any` takes the new name", async () => {
  const box = project.use({
    "cut.ts": "export interface Options { size?: number }\nexport const cut = (options: Options) => options.size;\n",
    "main.ts": `import { cut } from "./cut";
const cases: any[] = [{ size: 1 }];
for (const one of cases) cut(one);
`,
  });
  await project.apply("lsp_rename", { target: "Options.size", new_name: "fresh" });
  expect(box.read("main.ts")).toContain("[{ fresh: 1 }]");
});

test("an export that another loader hands on leaves a doubt", async () => {
  project.use({
    "box.js": "exports.box = { size: 1 };\nexports.box.size;\n",
    "main.js": 'const read = (one) => one.size;\nread(jest.requireActual("./box").box);\n',
  });
  const { rows } = await project.doubts("lsp_rename", { target: "box.js:L1:C17", new_name: "fresh" });
  expect(rows).toEqual(["main.js:L1"]);
});

test.each([
  ["is kept in a collection", "const read = (one) => one.size; read(new Map([[1, box]]).get(1));"],
  ["is read by a computed key", 'const read = (one, key) => one[key]; read(box, "size");'],
  [
    "is copied key by key",
    "function read(to) { for (const key in box) to[key] = box[key]; return to.size; } read({});",
  ],
  ["shares its reader with parsed data", 'const read = (one) => one.size; read(box); read(JSON.parse("{}"));'],
  [
    "goes through a method that a library has added",
    'const bus = {}; require("mixin")(bus); bus.on((one) => one.size); bus.emit(box);',
  ],
  ["is thrown", "try { throw box; } catch (error) { error.size; }"],
  ["comes from a promise", "async function load(one) { return one; } load(box).then((one) => one.size);"],
  ["is passed through `arguments`", "function read() { return arguments[0].size; } read(box);"],
  ["may be handed back by an importer", "exports.box = box; exports.read = (one) => one.size;"],
])("an object that %s leaves a doubt", async (_, code) => {
  project.use({ "main.js": `require("os"); const box = { size: 1 }; box.size;\n${code}\n` });
  const { rows } = await project.doubts("lsp_rename", { target: "main.js:L1:C30", new_name: "fresh" });
  expect(rows).toEqual(["main.js:L2"]);
});
