import { afterAll, beforeAll, expect, test } from "vitest";
import { pidsIn } from "../../support/processes.ts";
import { INSTALLED, rows, Sandbox } from "../../support/sandbox.ts";

let box;
let agent;
beforeAll(async () => {
  box = new Sandbox({}, INSTALLED).allowBuilds().commit();
  agent = await box.connect();
});
afterAll(() => box.close());

test("a name in a comment or a string starts no server", async () => {
  box.write({
    "quiet/levy.py": "def levy(): ...\n",
    "quiet/a.lua": '--[[\nlevy ]]\nprint("the levy") -- levy\n',
    "quiet/a.go": 'package a\n\n// levy\nvar text = "a levy"\n',
  });
  expect(rows(await agent.call("lsp_refs", { target: "levy" }))).toEqual(["quiet/levy.py:L1"]);
  expect(await agent.call("lsp_grep", { query: "levy" })).toContain("5 mentions in comments and strings");
  expect(rows(await agent.call("lsp_outline", { query: "lev" }))).toEqual(["quiet/levy.py:L1"]);
  expect(pidsIn(await agent.call("lsp_session")).servers).toHaveLength(1);
});

test("subtypes and overrides that the server's list leaves out are found among the references", async () => {
  box.write(`
    --- shapes/pyproject.toml
    [project]
    name = "geo"
    version = "1"
    --- shapes/src/geo/__init__.py
    class Shape:
        def area(self): ...
    class Square(Shape): ...
    --- shapes/tests/test_geo.py
    import geo
    class Fake(geo.Shape):
        def area(self): ...
    def test_it():
        class Local(geo.Square): ...
  `);
  const [square, fake, area, local] = [
    "src/geo/__init__.py:L3",
    ...[2, 3, 5].map((line) => `tests/test_geo.py:L${line}`),
  ].map((row) => `shapes/${row}`);
  const subtypes = await agent.call("lsp_types", { target: "Shape", direction: "sub", max_depth: 2 });
  expect(subtypes.match(/(?<=\] class \w+ — )\S+/g)).toEqual([square, local, fake]);
  expect(rows(await agent.call("lsp_goto", { target: "Shape", mode: "implementation" }))).toEqual([
    square,
    fake,
    local,
  ]);
  expect(rows(await agent.call("lsp_goto", { target: "Shape.area", mode: "implementation" }))).toEqual([area]);
});

test("a language's own separator leads to the member, and never to its owner", async () => {
  box.write({
    "lua/till.lua": "local Till = {}\nfunction Till:sum()\n  return 1\nend\nprint(Till:sum())\nreturn Till\n",
  });
  expect(await agent.call("lsp_refs", { target: "Till:sum" })).toMatch(/method sum — .* refs 2 /);
  expect(await agent.call("lsp_grep", { query: "Till:sum" })).toMatch(/method sum — .* refs 2 /);
  expect(await agent.fail("lsp_refs", { target: "Till:nothing" })).toContain("No symbol Till:nothing");
});

test("a sigil means the variable, and a namespace its class", async () => {
  box.write({
    "php/a.php": "<?php\nnamespace App;\nclass Crate {}\nfunction label() {}\n$label = label();\necho $label;\n",
  });
  const variable = ["php/a.php:L5", "php/a.php:L6"];
  expect(rows(await agent.call("lsp_refs", { target: "$label" }))).toEqual(variable);
  expect(rows(await agent.call("lsp_refs", { target: "php/a.php:L5", symbol: "$label" }))).toEqual(variable);
  expect(await agent.call("lsp_grep", { query: "$label" })).toMatch(/\]\n\[\d+\] variable label — .* refs 2 [^\n]*$/);
  for (const target of ["App\\Crate", "\\App\\Crate"])
    expect(rows(await agent.call("lsp_goto", { target }))).toEqual(["php/a.php:L3"]);
  expect(await agent.call("lsp_grep", { query: "App\\Crate" })).toContain("class Crate");
});

test("an outline follows a change to a header", async () => {
  const names = async () => (await agent.call("lsp_outline", { file_path: "c/a.c" })).match(/(?<=function )\w+/g);
  box.write({
    "c/mode.h": "#define ON 0\n",
    "c/a.c": '#include "mode.h"\n#if ON\nvoid on() {}\n#else\nvoid off() {}\n#endif\n',
  });
  expect(await names()).toEqual(["off"]);
  box.write({ "c/mode.h": "#define ON 1\n" });
  expect(await names()).toEqual(["on"]);
});

test("an empty outline, or a name that is not found, is held against the syntax tree", async () => {
  box.write({ "c/b.c": "#ifdef NEVER\nvoid hidden() {}\n#endif\n", "c/empty.c": "// Nothing.\n" });
  const caveat = "incomplete: clangd does not list hidden, which c/b.c:L2 declares";
  expect(await agent.call("lsp_outline", { file_path: "c/b.c" })).toContain(caveat);
  expect(await agent.fail("lsp_refs", { target: "hidden" })).toContain(caveat);
  box.write({ "c/b.c": "#ifdef NEVER\nvoid hidden() {}\n#endif\nvoid shown() {}\n" });
  expect(await agent.fail("lsp_refs", { target: "hidden" })).toContain(caveat);
  expect(await agent.call("lsp_outline", { file_path: "c/empty.c" })).toContain("No symbols for c/empty.c.");
});

test("an import that cannot be followed is no definition, in a file with no grammar too", async () => {
  box.write({
    "web/A.svelte": '<script lang="ts">\n  import {\n    gone,\n  } from "./missing";\n  gone();\n</script>\n',
  });
  const answer = await agent.call("lsp_goto", { target: "web/A.svelte:L5" });
  expect(answer).toContain("gone — used at web/A.svelte:L5, declaration not found");
});

test("a target that ty leaves unbound is put to the next server", async () => {
  const text = "from dataclasses import dataclass\n@dataclass\nclass Parcel:\n    weight: int\nParcel(weight=3)\n";
  box.write({ "parcel.py": text });
  expect(await agent.call("lsp_goto", { target: "parcel.py:L5", symbol: "weight" })).toContain("weight — parcel.py:L4");
});
