import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { confirmation, TSCONFIG, treeOf } from "./support.ts";

const FILES = {
  ...TSCONFIG,
  "a.ts": 'import { b } from "./b";\nexport const a = b;\n',
  "b.ts": "export const b = 1;\n",
  "c.ts": 'export { a } from "./a";\n',
};

/** A pending move with two rewrites, a new folder and a moved file, and a way to confirm it on a disk that fails. */
async function staged() {
  const box = sandbox(FILES);
  const before = treeOf(box);
  expect((await box.hsp(["move", "a.ts", "--to-path", "lib/a.ts"])).stdout).toContain('{"stage":"s1"}');
  const journal = path.join(box.home, `state/hsp/edits/journal-${hash("sha256", box.root).slice(0, 24)}.json`);
  const faulty = async (FAULT, at, ...args) => {
    const preload = `--require ${JSON.stringify(path.join(import.meta.dirname, "faulty-disk.cjs"))}`;
    return box.hsp(["confirm", ...args], { env: { NODE_OPTIONS: preload, FAULT, FAULT_AT: String(at) } });
  };
  return { box, before, journal, faulty };
}

describe("a transaction", () => {
  test("changes nothing when any one of its writes fails, and neither does an undo", async () => {
    const { box, journal, faulty } = await staged();
    for (const [args, writes] of [
      [[], 7],
      [["--action", "undo"], 7],
    ]) {
      const before = treeOf(box);
      for (let at = 1; at <= writes; at++) {
        const { status, stderr } = await faulty("fail", at, ...args);
        expect([status, stderr], `write ${at}`).toEqual([1, expect.stringContaining("(ENOSPC). Nothing was changed.")]);
        expect(treeOf(box), `write ${at}`).toEqual(before);
        expect(existsSync(journal)).toBe(false);
      }
      expect((await faulty("fail", writes + 1, ...args)).status).toBe(0);
      expect(treeOf(box)).not.toEqual(before);
    }
  });

  test("that is killed at any write is rolled back before the next tool answers, and can be confirmed again", async () => {
    const { box, before, journal, faulty } = await staged();
    const { call } = await box.connect();
    for (let at = 1; at <= 7; at++) {
      await faulty("kill", at);
      expect(treeOf(box), `write ${at}`).not.toEqual(before);
      const answer = await call("lsp_diagnostics", { file_path: "a.ts,c.ts" });
      expect(answer).toContain('"move a.ts to lib/a.ts" was interrupted while writing, and has been rolled back');
      expect(answer).toContain("No diagnostics for a.ts, c.ts.");
      expect(treeOf(box), `write ${at}`).toEqual(before);
      expect(existsSync(journal)).toBe(false);
    }
    expect((await box.hsp(["confirm"])).stdout).toContain("Applied s1");
  });

  test("that undoes an edit and is killed at any write is rolled back, and blames nobody", async () => {
    const { box, faulty } = await staged();
    await box.hsp(["confirm"]);
    const applied = treeOf(box);
    for (let at = 1; at <= 7; at++) {
      await faulty("kill", at, "--action", "undo");
      expect((await box.hsp(["outline", "b.ts"])).stdout, `write ${at}`).toContain(
        "Its files are as they were before it.",
      );
      expect(treeOf(box), `write ${at}`).toEqual(applied);
    }
  });

  test("leaves alone a file that someone wrote between the kill and the recovery", async () => {
    const { box, before, journal, faulty } = await staged();
    await faulty("kill", 5);
    box.write({ "c.ts": "// mine\n" });
    expect((await box.hsp(["outline", "b.ts"])).stdout).toContain(
      "Changed by someone else since, and left alone: c.ts.",
    );
    expect(treeOf(box)).toEqual({ ...before, "c.ts": "100644 // mine\n" });
    const kept = readdirSync(path.dirname(journal)).find((name) => name.startsWith("interrupted-"));
    expect(readFileSync(path.join(path.dirname(journal), kept), "utf8")).toContain(btoa(FILES["c.ts"]));
  });

  test("whose roll-back fails too says so, and the next call restores the files", async () => {
    const { box, before, faulty } = await staged();
    expect((await faulty("stay", 4)).stderr).toContain("Restoring the files failed");
    expect((await box.hsp(["outline", "b.ts"])).stdout).toContain("has been rolled back");
    expect(treeOf(box)).toEqual(before);
  });

  test("is refused beside a journal of an unknown version, which stays as it is and troubles no other checkout", async () => {
    const { box, before, journal } = await staged();
    box.write({ [journal]: '{"version":2}' });
    expect((await box.hsp(["confirm"])).stderr).toContain("has format version 2, and this HSP reads up to version 1");
    expect((await box.hsp(["outline", "b.ts"])).stdout).toMatch(/^incomplete: an interrupted edit/m);
    expect([treeOf(box), box.read(journal)]).toEqual([before, '{"version":2}']);
    await renamesInOtherCheckout(box);
  });

  test("fails at once, with the cause, when the state folder is read-only", async () => {
    const { box, before, faulty } = await staged();
    const { status, stderr } = await faulty("read-only", 0);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot be written \(EROFS\)\. Nothing was changed/)]);
    expect(treeOf(box)).toEqual(before);
  });

  test("that release 0.1 left half written is rolled back by a call in its checkout, and by no other", async () => {
    const box = sandbox(FILES);
    const before = treeOf(box);
    const journal = path.join(box.home, "state/hsp/edits/journal.json");
    const sample = readFileSync(path.join(import.meta.dirname, "journal-v1.txt"), "utf8");
    box.write({
      [journal]: sample.replaceAll("/home/ada", box.home),
      [JSON.parse(sample).steps.at(-1).from.replace("/home/ada", box.home)]: "{}",
      "a.ts": FILES["a.ts"].replace("./b", "../b"),
      "c.ts": FILES["c.ts"].replace("./a", "./lib/a"),
    });
    mkdirSync(`${journal}.lock`);
    utimesSync(`${journal}.lock`, 0, 0);
    await renamesInOtherCheckout(box);
    expect(box.read("c.ts")).toContain("./lib/a");
    expect((await box.hsp(["outline", "b.ts"])).stdout).toContain("rolled back. Its files are as they were before it.");
    expect([treeOf(box), existsSync(journal)]).toEqual([before, false]);
  });
});

async function renamesInOtherCheckout(box) {
  box.write({ "../other/.git/HEAD": "", "../other/fee.ts": "export const fee = 1;\n" });
  const { call } = await box.connect({ cwd: "../other" });
  const preview = await call("lsp_rename", { target: "fee", new_name: "toll" });
  expect(preview + (await call("lsp_confirm", confirmation(preview)))).not.toContain("interrupted");
  expect(box.read("../other/fee.ts")).toBe("export const toll = 1;\n");
}
