import path from "node:path";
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
