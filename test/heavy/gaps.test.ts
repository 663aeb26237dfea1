import { expect, test } from "vitest";
import { cpp, csharp, go, python, rust, typescript } from "../support/languages.ts";
import { HSP, INSTALLED, rows, sandbox } from "../support/sandbox.ts";

test("Go: references reach another platform's files and another module", async () => {
  const use = 'import "example.com/shop/tax"\n\nvar _ = tax.AddTax(1)\n';
  const box = sandbox(go.files, INSTALLED).write({
    "pay/pay_windows.go": `package pay\n\n${use}`,
    "tool/go.mod":
      "module example.com/tool\n\ngo 1.22\n\nrequire example.com/shop v0.0.0\n\nreplace example.com/shop => ../\n",
    "tool/tool.go": `package tool\n\n${use}`,
  });
  const answer = await (await box.connect()).call("lsp_refs", { target: "AddTax" });
  expect(rows(answer), answer).toEqual(["pay/pay_windows.go:L5", "tax/tax.go:L3", "tool/tool.go:L5"]);
});

test("C++: a project's own compilation database is used, also after it changes, and a file that it leaves out is read", async () => {
  const box = sandbox(cpp.files, INSTALLED).write({
    "fee.cpp": '#include "tax.h"\nnamespace flat { int addTax(int); }\nint fee = RULES::addTax(1);\n',
    "unlisted.cpp": '#include "tax.h"\nint other = addTax(3);\n',
  });
  const database = (flag) => ({
    "build/compile_commands.json": JSON.stringify([
      { directory: box.root, file: "fee.cpp", command: `c++ ${flag} -c fee.cpp` },
    ]),
  });
  const { call } = await box.write(database("-DRULES=")).commit().connect();
  const uses = async () => rows(await call("lsp_refs", { target: "addTax", file_path: "tax.h" }));
  expect(await uses()).toEqual(["fee.cpp:L3", "tax.h:L1", "unlisted.cpp:L2"]);
  expect(box.git("status", "--porcelain", "--ignored")).toBe("");
  box.write(database("-DRULES=flat"));
  expect(await uses()).toEqual(["tax.h:L1", "unlisted.cpp:L2"]);
});

test("C++: without a database include folders are found, and a class is not confused with its constructors", async () => {
  const box = sandbox(
    {
      "lib/include/shop/till.h": "struct Till {\n  Till();\n  Till(int);\n  ~Till();\n};\n",
      "app/main.cpp": "#include <shop/till.h>\nTill *till;\n",
    },
    INSTALLED,
  );
  const answer = await (await box.connect()).call("lsp_refs", { target: "Till" });
  expect(answer).toContain("struct Till — lib/include/shop/till.h:L1");
  expect(rows(answer)).toContain("app/main.cpp:L2");
});

test("Rust: errors that only the compiler finds are reported, and a file in no crate is not called clean", async () => {
  const box = sandbox(rust.files, INSTALLED).allowBuilds().write({
    "src/port.rs": "pub fn twice(text: String) -> (String, String) {\n    (text, text)\n}\n",
    "src/orphan.rs": "fn lost() { crate::tax::addTax(1); }\n",
  });
  const { call } = await box.connect();
  expect(await call("lsp_diagnostics", { file_path: "src/port.rs" })).toMatch(
    /L2 error use of moved value.* \[rustc E0382\]/,
  );
  expect(await call("lsp_goto", { target: "src/cart.rs:L7", symbol: "Vec" })).toMatch(
    /^\[.*\nstruct Vec — \S+\/alloc\/src\/vec\/mod.rs/,
  );
  expect(await call("lsp_diagnostics", { file_path: "src/orphan.rs" })).not.toContain("No diagnostics");
  expect(await call("lsp_refs", { target: "addTax" })).toContain(
    "unresolved 1: text matches that no server bound\n  src/orphan.rs:L1",
  );
});

test.each([
  ["Rust with no Cargo.toml", { "main.rs": "fn total() -> i32 { missing() }\n" }, "main.rs"],
  [
    "C# whose project does not load",
    { "Shop.csproj": "<Project", "Cart.cs": "class Cart { int total = missing; }\n" },
    "Cart.cs",
  ],
  ["C# with no project", { "Cart.cs": "class Cart { int total = missing; }\n" }, "Cart.cs"],
  ["Go with a broken go.mod", { "go.mod": "modul x\n", "main.go": "package main\n\nvar total = missing\n" }, "main.go"],
])("%s is never called clean", async (_, files, file_path) => {
  const { text, isError } = await (await sandbox(files, INSTALLED).allowBuilds().connect()).attempt("lsp_diagnostics", {
    file_path,
  });
  expect(isError || /incomplete: |L\d error /.test(text), text).toBe(true);
});

test("C#: a file in no loaded project is never called clean or empty, and the answer says why", async () => {
  const broken = "class Lost { int total = missing; }\n";
  const project = /<Project.*<\/Project>/s.exec(csharp.files)[0];
  const box = sandbox(
    {
      "shop.slnx": '<Solution><Project Path="in/in.csproj" /></Solution>',
      "in/in.csproj": project,
      "in/Clean.cs": "class Clean {}\n",
      "out/out.csproj": project,
      "out/Lost.cs": broken,
    },
    INSTALLED,
  );
  const { call } = await box.allowBuilds().connect();
  expect(await call("lsp_diagnostics", { file_path: "in/Clean.cs", severity: "error" })).not.toContain("incomplete");
  const cause = /incomplete: .*out\/Lost.cs is in no project that csharp-ls loaded. Add .* \(`dotnet sln add`\)/;
  expect(await call("lsp_diagnostics", { file_path: "out/Lost.cs" })).toMatch(cause);
  expect(await call("lsp_outline", { file_path: "out/Lost.cs" })).toMatch(cause);
  box.write({ "shop.slnx": '<Solution><Project Path="gone/gone.csproj" /></Solution>' });
  expect(await call("lsp_diagnostics", { file_path: "in/Clean.cs" })).toMatch(/incomplete: .*not found: .*gone.csproj/);
});

test("C#: a change of the project file is seen at once", async () => {
  const box = sandbox(csharp.files, INSTALLED).allowBuilds().write({
    "Fee.cs": "class Fee {\n#if FEES\n  public string fee = Shop.Tax.addTax(1);\n#endif\n}\n",
  });
  const { call } = await box.connect();
  const errors = () => call("lsp_diagnostics", { file_path: "Fee.cs", severity: "error" });
  expect(await errors()).not.toMatch(/CS0029|incomplete/);
  box.write({
    "Shop.csproj": box
      .read("Shop.csproj")
      .replace("</PropertyGroup>", "<DefineConstants>FEES</DefineConstants></PropertyGroup>"),
  });
  expect(await errors()).toContain("CS0029");
});

test("Python: the fallback starts only for a method that ty lacks, and LSP_PREFER reorders the chain", async () => {
  const box = sandbox(python.files, INSTALLED);
  const { call } = await box.connect();
  await call("lsp_refs", { target: "charge" });
  expect(await call("lsp_session")).not.toContain("basedpyright");
  expect(await call("lsp_calls", { target: "charge" })).toContain("[basedpyright callHierarchy/incomingCalls]");
  const preferring = await box.connect({ env: { LSP_PREFER: "textDocument/references=basedpyright-langserver" } });
  expect(await preferring.call("lsp_refs", { target: "charge" })).toContain("[basedpyright textDocument/references]");
  expect(await preferring.call("lsp_goto", { target: "charge" })).toContain("[ty textDocument/definition]");
});

test("when file watches run out, each call scans instead and stays fresh", async () => {
  const box = sandbox(typescript.files, { ...INSTALLED, HSP_BROKER: "off" });
  for (let id = 0; id < 10; id++) box.write({ [`shop/d${id}/.keep`]: "" });
  // The limit is that of a user namespace of the test's own, so nothing else on the machine meets it.
  const limited = 'echo 3 > /proc/sys/user/max_inotify_watches && exec "$@"';
  const { call } = await box.connect({
    command: ["unshare", "--user", "--map-root-user", "sh", "-c", limited, "sh", process.execPath, HSP, "mcp"],
  });
  const expected = ["shop/tax.ts:L1"];
  for (let id = 9; id >= 0; id--) {
    expect(rows(await call("lsp_refs", { target: "addTax" }))).toEqual(expected);
    box.write({ [`shop/d${id}/use.ts`]: 'import { addTax } from "../tax";\n' });
    expected.unshift(`shop/d${id}/use.ts:L1`);
  }
  expect(await call("lsp_session")).toContain("scanned on each call: file watches failed (ENOSPC)");
});
