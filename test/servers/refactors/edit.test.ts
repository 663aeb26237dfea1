import { describe, expect, test } from "vitest";
import { confirmation } from "../../edits/support.ts";
import { runnableProject } from "../../links/support.ts";
import { after, remove, replace, testEdits, unusedNames } from "../../refactors/edit-cases.ts";
import { INSTALLED, sandbox } from "../../support/sandbox.ts";

describe("Go", () => {
  const project = runnableProject({ "go.mod": "module example.com/m\n\ngo 1.21\n" }, INSTALLED);
  const MAIN = "func main() {\n\tprintln(1)\n}\n";
  testEdits(project, "main.go", [
    [
      "a function with its comment and import",
      `package main\n\nimport "os"\n\n// dead exits.\nfunc dead() { os.Exit(1) }\n\n${MAIN}`,
      remove("dead"),
      `package main\n\n${MAIN}`,
    ],
    [
      "a constant in a group",
      `package main\n\nconst (\n\ta = 1\n\tb = 2\n)\n\n${MAIN}`,
      remove("a"),
      `package main\n\nconst (\n\tb = 2\n)\n\n${MAIN}`,
    ],
    [
      "spaces become tabs",
      `package main\n\n${MAIN}`,
      after("main", "func f() {\n    return\n}"),
      `package main\n\n${MAIN}\nfunc f() {\n\treturn\n}\n`,
    ],
  ]);

  test("exported names, entry points and an interface's methods are not unused", async () => {
    project.use({
      "main.go": `package main\n\ntype T struct{}\ntype I interface{ met() }\n\nfunc (T) met()  {}\nfunc (T) dead() {}\nfunc Public()   {}\nfunc init()     { I(T{}).met() }\n\nvar lone = 1\n\n${MAIN}`,
    });
    expect(unusedNames(await project.call("lsp_outline", { unused: true }))).toEqual(["dead", "lone"]);
  });
});

describe("C", () => {
  const project = runnableProject({ "compile_flags.txt": "-xc\n" }, INSTALLED);
  test("a function goes with its prototype, and only static ones are unused", async () => {
    const box = project.use({
      "a.h": "/* Doc. */\nint gone(void);\nint kept(void);\n",
      "a.c": '#include "a.h"\n\nint gone(void) { return 1; }\n\nstatic int dead(void) { return 2; }\n',
    });
    expect(unusedNames(await project.call("lsp_outline", { unused: true }))).toEqual(["dead"]);
    await project.apply("lsp_edit", { ...remove("gone"), file_path: "a.c" });
    expect([box.read("a.h"), box.read("a.c")]).toEqual([
      "int kept(void);\n",
      '#include "a.h"\n\nstatic int dead(void) { return 2; }\n',
    ]);
  });
});

test("a language with no queries is edited by its outline", async () => {
  const box = sandbox(
    { "a.sh": "#!/bin/sh\n\n# Doc.\none() {\n  echo 1\n}\n\n# Two.\ntwo() {\n  echo 2\n}\n" },
    INSTALLED,
  );
  const { call } = await box.connect();
  // This server never confirms that a file is clean, so each preview asks for force.
  for (const args of [remove("one"), replace("two", "two() {\n    echo 3\n}")])
    await call("lsp_confirm", confirmation(await call("lsp_edit", args)));
  expect(box.read("a.sh")).toBe("#!/bin/sh\n\n# Two.\ntwo() {\n  echo 3\n}\n");
});
