import { existsSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { TextSearch } from "../../core/broker/search.ts";
import { Tracker } from "../../core/broker/tracker.ts";
import { now } from "../../core/model/waiting.ts";
import { sandbox } from "../support/sandbox.ts";

test("searches that share a pass each get their own files", async () => {
  const { root } = sandbox({
    "a.py": "total totals\r\n\r\ntotal\r\n",
    "b c\n\n.py": 'totals "\\nfee"',
    "d.py": "subtotal étotal cart.total",
    "e.py": "Fee",
  });
  const tracker = new Tracker({ root, libraries: [], libraryMarkers: [] });
  onTestFinished(() => tracker.close());
  await tracker.sync(now());
  const search = new TextSearch(tracker);
  const find = async (words, loose = false) =>
    (await search.find(words, loose)).map((found) => path.relative(root, found.path)[0]).join("");
  const asked = [["total"], ["totals"], ["fee"], ["nfee"], ["cart", "Fee"], ["cart.total"], ["none"]];
  expect(await Promise.all([...asked.map((words) => find(words)), find(["fee"], true)])).toEqual([
    "ad",
    "ab",
    "b",
    "b",
    "de",
    "d",
    "",
    "be",
  ]);
});

test("a search that is repeated amid changes finds what a new one does", async () => {
  const box = sandbox({ "a.py": "total" });
  const tracker = new Tracker({ root: box.root, libraries: [], libraryMarkers: [] });
  onTestFinished(() => tracker.close());
  const kept = new TextSearch(tracker);
  const texts = ["total", "subtotal étotal totals", '"\\ntotal"', "cart.total", "TOTAL", "\0total", "\uFEFFtotal", ""];
  const content = fc.constantFrom(...texts, Buffer.from("\uFEFFtotal", "utf16le"), null);
  const change = fc.tuple(fc.constantFrom("a.py", "b é.py", "c.txt", "sub/d.py"), content);
  const sizes = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(change, { maxLength: 3 }), async (changes) => {
      for (const [name, text] of changes) if (text !== null || existsSync(box.path(name))) box.write({ [name]: text });
      await tracker.sync(now());
      for (const [words, loose] of [[["total"]], [["cart.total", "totals"]], [["total"], true]]) {
        const found = await kept.find(words, loose);
        expect(found).toEqual(await new TextSearch(tracker).find(words, loose));
        sizes.add(found.length);
      }
    }),
    { seed: 1, numRuns: 60, endOnFailure: true },
  );
  expect([...sizes].sort()).toEqual([0, 1, 2, 3, 4]);
});
