import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

/** Where the project was when HSP 0.1.0 wrote the samples: an applied move, a clean rename, and one with a new error. */
const WRITTEN_IN = "/tmp/shop";
const SAMPLES = path.join(import.meta.dirname, "version-1");
const FILES = {
  "tsconfig.json": '{ "compilerOptions": { "types": [] } }\n',
  "lib/cart.ts": "export function total() { return 1; }\nexport const rate = 2;\n",
  "pay.ts": 'import { rate, total } from "./lib/cart";\nexport const due = total() * rate;\n',
  "a.ts": "export const first = 1;\n",
  "b.ts": "export const second = 2;\n",
  "all.ts": 'export * from "./a";\nexport * from "./b";\n',
};

test("stages and undo records of format version 1 are applied and undone", async () => {
  const box = sandbox(FILES, { HSP_AGENT_ID: "sample" }).commit();
  const folder = path.join(
    box.env.XDG_STATE_HOME,
    "hsp/edits",
    `agent-${hash("sha256", `sample\0${box.root}`).slice(0, 24)}`,
  );
  // A fingerprint holds paths, so it is worked out for this sandbox as it was for the sample.
  const fingerprint = (root, names) =>
    hash("sha1", JSON.stringify(names.map((name) => [`${root}/${name}`, hash("sha1", FILES[name])])));
  for (const sample of readdirSync(SAMPLES)) {
    let text = readFileSync(path.join(SAMPLES, sample), "utf8").replaceAll(WRITTEN_IN, box.root);
    for (const names of [["pay.ts"], ["a.ts", "b.ts"]])
      text = text.replace(fingerprint(WRITTEN_IN, names), fingerprint(box.root, names));
    expect(JSON.parse(text).version).toBe(1);
    box.write({ [path.join(folder, sample.replace("-", "/"))]: text });
  }
  const { call, fail } = await box.connect();
  expect(await fail("lsp_confirm")).toContain("s2 rename due to owed\n  s3 rename first to second");
  expect(await fail("lsp_confirm", { stage: "s3" })).toContain("its preview had 1 new error");
  expect(await call("lsp_confirm", { stage: "s2" })).toContain("Applied s2: rename due to owed");
  expect(box.read("pay.ts")).toContain("export const owed");
  await call("lsp_confirm", { stage: "s2", action: "undo" });
  expect(await call("lsp_confirm", { action: "undo" })).toContain("Undid s1: move cart.ts to lib/cart.ts");
  expect([box.read("cart.ts"), box.read("pay.ts")]).toEqual([
    FILES["lib/cart.ts"],
    FILES["pay.ts"].replace("lib/", ""),
  ]);
});
