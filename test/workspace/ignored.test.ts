import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import which from "which";
import { TSCONFIG } from "../edits/support.ts";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { rows, sandbox } from "../support/sandbox.ts";

const PRICE = { ...TSCONFIG, "price.ts": "export function total() { return 1; }\n" };
const RENAME = { target: "total", new_name: "amount" };

test("git decides what is ignored, as its rules and its index change", async () => {
  const box = sandbox(PRICE).commit();
  box.write({ "notes/plan.txt": "the total of CANARY\n" });
  const { call } = await box.connect();
  const isShown = async () => (await call("lsp_rename", RENAME)).includes("CANARY");
  const steps = [
    [() => box.write({ "../config/git/ignore": "plan.txt\n" }), false],
    [() => box.write({ "../config/git/ignore": "" }), true],
    [() => box.write({ "../skip": "notes/\n" }).git("config", "core.excludesFile", box.path("../skip")), false],
    [() => box.write({ "../skip": "" }), true],
    [() => box.write({ ".git/info/exclude": "*.txt\n" }), false],
    [() => box.write({ "notes/.gitignore": "!plan.txt\n" }), true],
    [() => box.write({ "notes/.gitignore": null, ".gitignore": "notes/\n" }), false],
    [() => box.git("add", "--force", "notes"), true],
    [() => box.git("rm", "-rq", "--cached", "notes"), false],
  ];
  expect(await isShown()).toBe(true);
  for (const [change, shown] of steps) {
    change();
    expect(await isShown(), String(change)).toBe(shown);
  }
});

test("a tracked file is source, whatever .gitignore says", async () => {
  const box = sandbox({
    ...PRICE,
    "lib/use.ts": 'import { total } from "../price";\nexport const due = total();\n',
  }).commit();
  box.write({ ".gitignore": "lib/\n", "lib/copy.ts": "export const copied = 1;\n" });
  const { call } = await box.connect();
  const outline = await call("lsp_outline", { pattern: "**/*.ts" });
  expect([outline.includes("lib/use.ts"), outline.includes("copied")]).toEqual([true, false]);
  await call("lsp_move", { from_path: "price.ts", to_path: "cost.ts" });
  await call("lsp_confirm");
  expect(box.read("lib/use.ts")).toContain('"../cost"');
});

test.each(["a repository", "a plain folder"])(
  "in %s no tool shows an ignored file that is not source",
  async (kind) => {
    const box = sandbox(
      {
        ...PRICE,
        ".gitignore": ".env\nsecrets.*\n",
        ".env": "#!/bin/sh\nURL=CANARY/total price.ts\n",
        "secrets.json": '{ "total": "CANARY" }\n',
        "secrets.yaml": "total: CANARY\n",
        "use.ts": 'import secrets from "./secrets.json";\nexport const key = secrets.total;\n',
      },
      PATIENT,
    );
    if (kind === "a repository") box.commit();
    const connection = await box.connect();
    const use = { target: "use.ts:L2", symbol: "total" };
    for (const [tool, args, shown] of [
      ["lsp_rename", { ...RENAME, file_path: "price.ts" }, "amount"],
      ["lsp_move", { from_path: "price.ts", to_path: "cost.ts" }, "cost.ts"],
      ["lsp_grep", { query: "total" }, "price.ts"],
      ["lsp_outline", { pattern: "**/*.{ts,json,yaml}" }, "price.ts"],
      ["lsp_goto", use, "secrets.json"],
      ["lsp_refs", use, "secrets.json"],
      ["lsp_symbol", use, "secrets.json"],
      ["lsp_rename", { ...use, new_name: "sum" }, "secrets.json"],
    ]) {
      const { text } = await connection.attempt(tool, args);
      expect(text, tool).toContain(shown);
      expect(text, tool).not.toContain("CANARY");
    }
    const broken = () => box.write({ "secrets.json": '{ "total": CANARY }\n', "price.ts": "export const a: 1 = 2;\n" });
    const report = await agentIn(box, { connection }).shell("./generate", broken);
    expect(report).toContain("price.ts");
    expect(report).not.toContain("CANARY");
    box.write({ "secrets.json": "{}" });
    expect(await agentIn(box, { connection }).write("secrets.json", '{ "total": CANARY }')).toBe("");
  },
);

test("without git only source is searched, and the answer says so", async () => {
  const box = sandbox({ ...PRICE, ".gitignore": ".env\n", ".env": "CANARY=total\n" });
  const preview = await (await box.connect({ env: { PATH: box.path("../nothing") } })).call("lsp_rename", RENAME);
  expect(preview).toContain("+ export function amount");
  expect(preview).toContain("Only source files were searched");
  expect(preview).not.toContain("CANARY");
});

test("a warm call starts no git while nothing changes", async () => {
  const box = sandbox({
    ...TSCONFIG,
    "src/price.ts": PRICE["price.ts"],
    "lib/use.ts": 'import { total } from "../src/price";\n',
  });
  box.git("init", "-q", "lib");
  box.git("init", "-q");
  const log = box.path("../git.log");
  box.write({ "../bin/git": `#!/bin/sh\necho "$*" >> '${log}'\nexec '${which.sync("git")}' "$@"\n` });
  const { call } = await box.connect({ cwd: "src", env: { PATH: box.path("../bin") } });
  // A file's stamp vouches for it only once it is older than the clock's step.
  await pause(50);
  const refs = () => call("lsp_refs", { target: "total" });
  expect(rows(await refs())).toEqual(["../lib/use.ts:L1", "price.ts:L1"]);
  expect(box.read(log)).toContain("check-ignore");
  box.write({ [log]: "" });
  await refs();
  expect(box.read(log)).toBe("");
});
