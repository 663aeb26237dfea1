import { expect, test } from "vitest";
import { cpp } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED, sandbox } from "../support/sandbox.ts";

routeSuite("clangd", cpp, INSTALLED);

test("the capital extensions that compilers take for C++ are searched", async () => {
  const use = (name) => `#include "price.H"\nint ${name}() { return total(1); }\n`;
  const files = { "compile_flags.txt": "", "price.H": "int total(int);\n", "a.C": use("a"), "B.CPP": use("b") };
  const { call } = await sandbox(files, INSTALLED).connect();
  const answer = await call("lsp_refs", { target: "total" });
  expect(answer).toContain("refs 3 in 3 files");
  expect(answer).not.toMatch(/incomplete|unresolved/);
});

test("CUDA, Objective-C and C++ module files are searched and checked", async () => {
  const use = (name) => `#include "price.cuh"\nint ${name}(void) { return total(1); }\n`;
  const files = {
    "compile_flags.txt": "-nocudainc\n-nocudalib\n",
    "price.cuh": "static int total(int amount) { return amount; }\n",
    "a.cu": use("a"),
    "b.m": `${use("b")}@protocol Till\n- (int)count;\n@end\n`,
    "c.mm": use("c"),
    "d.cppm": use("d"),
  };
  const { call } = await sandbox(files, INSTALLED).connect();
  const answer = await call("lsp_refs", { target: "total" });
  expect(answer).toContain("refs 5 in 5 files");
  expect(answer).not.toMatch(/incomplete|unresolved/);
  expect(await call("lsp_diagnostics", { file_path: "b.m" })).toContain("No diagnostics for b.m.");
});

test("a change of a file's directives alone is checked as it now reads", async () => {
  const text = (condition) => `#include <stddef.h>\n${condition}\nint port = missing;\n#endif\n`;
  const box = sandbox({ "compile_flags.txt": "", "a.c": text("#ifdef PORT") }, INSTALLED);
  const { call } = await box.connect();
  const check = () => call("lsp_diagnostics", { file_path: "a.c", severity: "error" });
  expect(await check()).not.toMatch(/L\d error|incomplete/);
  box.write({ "a.c": text("#if 1") });
  expect(await check()).toMatch(/^1 error[\s\S]*L3 error .*'missing'/m);
});
