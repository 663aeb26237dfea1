import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Scopes } from "../core/broker/scopes.ts";
import { now } from "../core/model/waiting.ts";
import { eventually } from "./support/processes.ts";
import { rows, sandbox } from "./support/sandbox.ts";

const WORDS = [
  "total",
  "total_2",
  "$total",
  "totalé",
  "été",
  "cart.total",
  "über_alles",
  "sum",
  "-rate",
  "価格",
  "Total",
];
const GLUE = ["", " ", "\n", "\r\n", "_", ".", "é", "\0", "\uFEFF", "😀", "𝐀", "\u0301"];

function searchIn(box) {
  const scopes = new Scopes(() => false);
  onTestFinished(() => scopes.close());
  const scope = { root: box.root, libraryFolders: [], libraryMarkers: [], buildOutput: [] };
  const find = async (...words) => {
    const found = await (await scopes.synced(scope, now())).search.find(words, false);
    return found.map((file) => path.relative(box.root, file.path));
  };
  const { index } = scopes.get(scope).search;
  const untilIndexed = () => find("nothing").then(() => eventually(() => expect(index.complete).toBe(true)));
  return { find, index, untilIndexed };
}

test("a search with the index finds just what one without it does", async () => {
  const part = fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom(...GLUE));
  const texts = fc
    .sample(fc.array(part, { maxLength: 4 }), { seed: 2, numRuns: 300 })
    .map((parts) => parts.flat().join(""));
  const box = sandbox({
    ...Object.fromEntries(texts.map((text, index) => [`-sp ace/${index}.txt`, text])),
    "wide.txt": Buffer.from("\uFEFFtotal", "utf16le"),
    "latin.txt": Buffer.from("\xe9 total", "latin1"),
    "large.txt": `${"filler ".repeat(700_000)}total`,
  });
  const [plain, indexed] = [searchIn(box), searchIn(box)];
  plain.index.close();
  await indexed.untilIndexed();
  expect(indexed.index.candidates(["absent"], 1000).length).toBeLessThan(10);
  expect(await indexed.find("total")).toEqual(expect.arrayContaining(["wide.txt", "latin.txt", "large.txt"]));
  for (const words of [...WORDS.map((word) => [word]), ["total_2", "über_alles"], ["Total", "sum"]]) {
    const found = await plain.find(...words);
    expect(found.length).toBeGreaterThan(5);
    expect(await indexed.find(...words), String(words)).toEqual(found);
  }
});

test("a file that turns to UTF-16 after a search stays in it", async () => {
  const box = sandbox({ "a.txt": "total" });
  const { find } = searchIn(box);
  expect(await find("total")).toEqual(["a.txt"]);
  box.write({ "a.txt": Buffer.from("\uFEFFtotal", "utf16le") });
  expect(await find("total")).toEqual(["a.txt"]);
});

test("names that are written after the tree was indexed are found at once", async () => {
  const box = sandbox({
    "cart.ts": "export function total() {}\n",
    "pay.ts": "export {};\n",
    "old/tax.ts": "export function rate() {}\n",
  }).commit();
  const { call } = await box.connect();
  await call("lsp_refs", { target: "total" });
  await eventually(async () => expect(await call("lsp_session")).toContain("3 files, watched, indexed"));
  box.write({
    "pay.ts": "export function charge() {}\n",
    "new/bill.ts": 'import { charge } from "../pay";\ncharge();\n',
  });
  box.git("mv", "old", "moved");
  expect(rows(await call("lsp_refs", { target: "charge" }))).toEqual(["new/bill.ts:L1", "new/bill.ts:L2", "pay.ts:L1"]);
  expect(rows(await call("lsp_refs", { target: "rate" }))).toEqual(["moved/tax.ts:L1"]);
});
