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
