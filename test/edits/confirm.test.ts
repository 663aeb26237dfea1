import { chmodSync, readdirSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { confirmation, sharedProject, TSCONFIG, treeOf } from "./support.ts";

const SHOP = {
  "cart.ts": "export function total() { return 1; }\nexport const rate = 2;\n",
  "pay.ts": 'import { rate, total } from "./cart";\nexport const due = total() * rate;\n',
};
const RENAME = { file_path: "cart.ts", symbol: "total", new_name: "sum" };
const MOVE = { from_path: "cart.ts", to_path: "lib/cart.ts" };

describe("lsp_confirm", () => {
  const project = sharedProject(TSCONFIG);
  const stage = async (tool, args) => confirmation(await project.call(tool, args));

  test("shows a rename, writes it, and takes it back", async () => {
    const box = project.use(SHOP);
    const before = treeOf(box);
    expect((await project.call("lsp_rename", RENAME)).split("\n")).toEqual([
      "[tsc textDocument/rename]",
      "rename function total — cart.ts:L1 to sum — 3 edits in 2 files",
      "new errors 0 (2 files checked)",
      "cart.ts",
      "  L1 - export function total() { return 1; }",
      "  L1 + export function sum() { return 1; }",
      "pay.ts",
      '  L1 - import { rate, total } from "./cart";',
      "  L2 - export const due = total() * rate;",
      '  L1 + import { rate, sum } from "./cart";',
      "  L2 + export const due = sum() * rate;",
      'Nothing is written yet. To apply: lsp_confirm {"stage":"s1"}',
    ]);
    expect((await project.call("lsp_confirm")).split("\n")).toEqual([
      "[tsc textDocument/diagnostic]",
      "Applied s1: rename total to sum — 2 files: cart.ts, pay.ts",
      "new errors 0 (2 files checked)",
      'To take it back: lsp_confirm {"stage":"s1","action":"undo"}',
    ]);
    expect(await project.call("lsp_refs", { target: "sum" })).toContain("refs 3 in 2 files");
    expect(await project.fail("lsp_confirm", { stage: "s1" })).toContain("has been applied already");
    expect(await project.call("lsp_confirm", { action: "undo" })).toContain(
      "Undid s1: rename total to sum — restored 2 files",
    );
    expect(treeOf(box)).toEqual(before);
    expect(await project.fail("lsp_confirm", { action: "undo" })).toContain("There is nothing to undo.");
  });

  test("lists several pending stages, replaces a repeated preview, and discards", async () => {
    project.use(SHOP);
    const replaced = await stage("lsp_rename", RENAME);
    const [rename, move] = [await stage("lsp_rename", RENAME), await stage("lsp_move", MOVE)];
    expect(await project.fail("lsp_confirm")).toBe(
      `2 stages are pending. Send one of these as stage:\n  ${rename.stage} rename total to sum\n  ${move.stage} move cart.ts to lib/cart.ts`,
    );
    for (const args of [replaced, { stage: "../s1" }])
      expect(await project.fail("lsp_confirm", args)).toContain(`no pending stage ${args.stage}`);
    expect(await project.fail("lsp_confirm", { ...rename, index: 1 })).toContain("holds 1 action");
    await project.call("lsp_confirm", { ...rename, action: "discard" });
    expect(await project.call("lsp_confirm")).toContain(`Applied ${move.stage}`);
  });

  test.each([
    ["lsp_rename", RENAME, { "pay.ts": `\n\n${SHOP["pay.ts"]}` }, "pay.ts changed"],
    ["lsp_rename", RENAME, { "pay.ts": null }, "pay.ts changed"],
    ["lsp_rename", RENAME, { "new.ts": SHOP["pay.ts"] }, "a new use has appeared in new.ts"],
    [
      "lsp_rename",
      RENAME,
      { "new.ts": 'import * as cart from "./cart";\n((x: any) => x.total())(cart);\n' },
      "may be a new use",
    ],
    ["lsp_move", MOVE, { "cart.ts": `import "./pay";\n${SHOP["cart.ts"]}` }, "cart.ts changed"],
    ["lsp_move", MOVE, { "new.ts": SHOP["pay.ts"] }, "a new use has appeared in new.ts"],
    ["lsp_move", MOVE, { "lib/cart.ts": "// mine\n" }, "lib/cart.ts changed"],
  ])("refuses, even with force, a %s %j after the change %j", async (tool, args, change, message) => {
    const box = project.use(SHOP);
    const staged = await stage(tool, args);
    const before = treeOf(box.write(change));
    expect(await project.fail("lsp_confirm", { ...staged, force: true })).toContain(message);
    expect(treeOf(box)).toEqual(before);
  });

  test("goes ahead when what has appeared is only a namesake", async () => {
    const box = project.use(SHOP);
    const staged = await stage("lsp_rename", RENAME);
    box.write({ "other.ts": "export const total = 0;\n" });
    expect(await project.call("lsp_confirm", staged)).toContain("2 files: cart.ts, pay.ts");
  });

  test("refuses an undo that would lose later work", async () => {
    const box = project.use(SHOP);
    await project.apply("lsp_move", MOVE);
    for (const file of ["pay.ts", "lib/cart.ts"]) {
      const text = box.read(file);
      const edited = treeOf(box.write({ [file]: `${text}// later\n` }));
      expect(await project.fail("lsp_confirm", { action: "undo", force: true })).toContain(
        `${file} changed since it was applied`,
      );
      expect(treeOf(box)).toEqual(edited);
      box.write({ [file]: text });
    }
    await project.call("lsp_confirm", { action: "undo" });
  });

  test("keeps an applied stage through many previews, and only the newest of those", async () => {
    const box = project.use(SHOP);
    await project.apply("lsp_move", MOVE);
    const first = await stage("lsp_rename", { target: "rate", new_name: "rate0" });
    for (let round = 1; round <= 30; round++) await stage("lsp_rename", { target: "rate", new_name: `rate${round}` });
    expect(await project.fail("lsp_confirm", first)).toContain("no pending stage");
    box.write({ "late.ts": 'export { rate } from "./lib/cart";\n' });
    expect(await project.call("lsp_confirm", { action: "undo" })).toMatch(/^new errors 1 .*\nlate.ts\n/m);
  });

  test("keeps every byte, mode and link outside the edits, and undo restores the rest", async () => {
    const line = fc.record({
      text: fc.constantFrom('"😀é", NAME(), NAME();', "\tNAME(); ", "// \u2028 //", "", '"𝒳";'),
      ending: fc.constantFrom("\n", "\r\n"),
    });
    const file = fc.record({
      bom: fc.constantFrom("", "\uFEFF"),
      lines: fc.array(line, { maxLength: 4 }),
      last: fc.constantFrom("", "NAME()"),
      mode: fc.constantFrom(0o644, 0o755, 0o600, 0o666),
    });
    for (const files of fc.sample(fc.array(file, { minLength: 1, maxLength: 3 }), { seed: 5, numRuns: 12 })) {
      const fill = (name) => {
        const box = project.use({ "cart.ts": `export function ${name}() {}` });
        for (const [index, { bom, lines, last, mode }] of files.entries()) {
          const body = lines.map(({ text, ending }) => ending + text).join("");
          const text = `${bom}import { NAME } from "../cart";${body}\n${last}`.replaceAll("NAME", name);
          box.write({ [`sp ace é/${index}.ts`]: text.replaceAll("// \u2028 //", "/* \u2028 */") });
          chmodSync(box.path(`sp ace é/${index}.ts`), mode);
        }
        symlinkSync("0.ts", box.path("sp ace é/link.ts"));
        return treeOf(box);
      };
      const [after, before] = [fill("sum"), fill("total")];
      await project.apply("lsp_rename", RENAME);
      expect(treeOf(project.box)).toEqual(after);
      await project.call("lsp_confirm", { action: "undo" });
      expect(treeOf(project.box)).toEqual(before);
    }
  });

  test("a move names the symbolic links that it would break, and no others", async () => {
    const box = project.use({ "kit/a.txt": "", "kit/deep/b.txt": "", "notes.txt": "" });
    const links = {
      "to-file": "kit/a.txt",
      "to-folder": box.path("kit/deep"),
      "kit/outward": "../notes.txt",
      "kit/inward": "deep/b.txt",
      "kit/absolute": box.path("notes.txt"),
      unrelated: "notes.txt",
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, box.path(link));
    const preview = await project.call("lsp_move", { from_path: "kit", to_path: "lib/kit" });
    expect(preview).toContain("incomplete: 3 symbolic links would break: kit/outward, to-file, to-folder");
    expect(confirmation(preview)).toMatchObject({ force: true });
  });

  test.each([
    [{ from_path: "cart.ts", to_path: "pay.ts" }, "that exists, and nothing is overwritten"],
    [{ from_path: "cart.ts", to_path: "cart.ts" }, "it is there already"],
    [{ from_path: "cart.ts", to_path: "pay.ts/cart.ts" }, "pay.ts is not a folder"],
    [{ from_path: "cart.ts", to_path: "../cart.ts" }, "is outside the workspace"],
    [{ from_path: "cart.ts", to_path: "away/cart.ts" }, "is outside the workspace"],
    [{ from_path: "away/far.ts", to_path: "far.ts" }, "is outside the workspace"],
    [{ from_path: "away", to_path: "near" }, "away is a link"],
    [{ from_path: "cart.ts", to_path: "node_modules/x/cart.ts" }, "is installed or built code"],
    [{ from_path: "cart.ts", to_path: ".git/cart.ts" }, "is git's own"],
    [{ from_path: "kit", to_path: "kit/inner" }, "that lies inside it"],
    [{ moves: "cart.ts=>x.ts,pay.ts=>x.ts" }, "it overlaps the move of pay.ts"],
    [{ moves: "kit=>lib,kit/a.ts=>b.ts" }, "it overlaps the move of kit"],
    [{ moves: "cart.ts->x.ts" }, "is not of the form from=>to"],
    [{ from_path: "cart.ts" }, "Give from_path and to_path"],
    [{ from_path: "cort.ts", to_path: "x.ts" }, "No file cort.ts"],
  ])("no stage comes of the move %j", async (args, message) => {
    const box = project.use({ ...SHOP, "kit/a.ts": "", "../elsewhere/far.ts": "export const far = 1;\n" });
    symlinkSync("../elsewhere", box.path("away"));
    expect(await project.fail("lsp_move", args)).toContain(message);
  });
});

describe("stages", () => {
  test.each(["on", "off"])("carry over between shell commands, privately, with HSP_BROKER=%s", async (mode) => {
    const box = sandbox({ ...TSCONFIG, ...SHOP }, { HSP_BROKER: mode }).commit();
    expect((await box.hsp(["rename", "total", "--new-name", "sum"])).stdout).toContain("new errors 0");
    expect(await box.hsp(["confirm", "s1"], { env: { HSP_AGENT_ID: "other" } })).toMatchObject({ status: 1 });
    expect((await box.hsp(["confirm"])).stdout).toContain("Applied s1");
    expect(box.git("status", "--porcelain")).toBe(" M cart.ts\n M pay.ts\n");
    const state = path.join(box.home, "state/hsp/edits");
    for (const name of ["", ...readdirSync(state, { recursive: true })])
      expect(statSync(path.join(state, name)).mode & 0o077, name).toBe(0);
    expect((await box.hsp(["confirm", "--action", "undo"])).stdout).toContain("Undid s1");
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("belong to one checkout, and leave a worktree inside it alone", async () => {
    const box = sandbox({ ...TSCONFIG, ...SHOP }).commit();
    box.git("worktree", "add", "-q", "inner");
    await box.hsp(["rename", "total", "--new-name", "inside"], { cwd: "inner" });
    expect((await box.hsp(["confirm"])).stderr).toContain("no pending stage");
    await box.hsp(["rename", "total", "--new-name", "outside"]);
    for (const cwd of [".", "inner"]) expect((await box.hsp(["confirm"], { cwd })).status).toBe(0);
    expect([box.read("pay.ts"), box.read("inner/pay.ts")]).toEqual(
      ["outside", "inside"].map((name) => SHOP["pay.ts"].replaceAll("total", name)),
    );
  });

  test("a rename that reaches outside the workspace is refused until that root is added on purpose", async () => {
    const box = sandbox({ ...TSCONFIG, "a.ts": 'import { far } from "../other/far";\nfar;\n' }).commit();
    box.write({ "../other/far.ts": "export const far = 1;\n", "../other/tsconfig.json": "{}" });
    const { call, fail } = await box.connect();
    const args = { file_path: box.path("../other/far.ts"), symbol: "far", new_name: "near" };
    for (const _ of ["as it is added", "once it is added"])
      expect(await fail("lsp_rename", args)).toContain("is outside the workspace");
    await call("lsp_session", { action: "add", path: box.path("../other") });
    expect(await call("lsp_rename", args)).toContain("1 edit in 1 file");
  });

  test("of confirms that race over the same files, exactly one lands", async () => {
    const box = sandbox({ ...TSCONFIG, ...SHOP });
    const names = ["one", "two", "three"];
    const agents = await Promise.all(names.map((HSP_AGENT_ID) => box.connect({ env: { HSP_AGENT_ID } })));
    await Promise.all(agents.map(({ call }, index) => call("lsp_rename", { ...RENAME, new_name: names[index] })));
    const answers = await Promise.all([...agents, ...agents].map(({ attempt }) => attempt("lsp_confirm")));
    const winners = answers.flatMap(({ isError }, index) => (isError ? [] : names[index % 3]));
    expect(winners).toHaveLength(1);
    for (const [file, text] of Object.entries(SHOP)) expect(box.read(file)).toBe(text.replaceAll("total", winners[0]));
  });
});
