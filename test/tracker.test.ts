import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { Tracker } from "../core/broker/tracker.ts";
import { now } from "../core/model/waiting.ts";
import { statOf } from "../core/os/disk.ts";
import { sandbox } from "./support/sandbox.ts";

/** A tracker, and the files' contents as a server would know them from its start and the changes. */
async function follow(box, scans) {
  const tracker = new Tracker({
    root: box.root,
    git: which.sync("git"),
    libraries: [{ folders: ["node_modules"], signs: ["*.js"] }],
    libraryMarkers: ["pyvenv.cfg"],
  });
  onTestFinished(() => tracker.close());
  if (scans) tracker.scanned = "the test says so";
  const known = {};
  tracker.subscribe((changes) => {
    for (const { path: file, type } of changes.filter((change) => !change.folder)) {
      const name = path.relative(box.root, file);
      expect(name in known, `${name} ${type}`).toBe(type !== "created");
      if (type === "deleted") delete known[name];
      else known[name] = readFileSync(file, "utf8");
    }
  });
  const view = () => tracker.sync(now()).then(() => known);
  await view();
  // A server reads for itself what is there when it starts.
  for (const name of readdirSync(box.root, { recursive: true }).filter((one) => path.basename(one) !== ".git"))
    if (tracker.tree.follows(box.path(name)) && statOf(box.path(name))?.isFile()) known[name] = box.read(name);
  return { tracker, view };
}

const onDisk = (box) =>
  Object.fromEntries(
    readdirSync(box.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => path.relative(box.root, path.join(entry.parentPath, entry.name)))
      .map((name) => [name, box.read(name)]),
  );

describe.each([
  ["watching", false],
  ["scanning", true],
])("a tracker that is %s", (_, scans) => {
  test("knows the disk after any run of writes, deletions and moves, with no pause", async () => {
    const box = sandbox();
    const { view } = await follow(box, scans);
    const name = fc
      .array(fc.constantFrom("a", "b", "é c"), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join("/"));
    const step = fc.record({
      action: fc.constantFrom("write", "write", "remove", "move"),
      from: name,
      to: name,
      text: fc.constantFrom("x", "y", "z"),
    });
    for (const steps of fc.sample(fc.array(step, { maxLength: 6 }), { seed: 3, numRuns: 400 })) {
      for (const { action, from, to, text } of steps) {
        try {
          if (action === "move") renameSync(box.path(from), box.path(to));
          else box.write({ [from]: action === "write" ? text : null });
        } catch {
          // The step does not fit the tree as it is now.
        }
      }
      expect(await view(), JSON.stringify(steps)).toEqual(onDisk(box));
    }
  });

  test("loses nothing when events overflow the kernel's queue, or the root is replaced", async () => {
    const box = sandbox({ a: "", b: "", "deep/last": "old" });
    const { view } = await follow(box, scans);
    for (let round = 0; round < 20_000; round++) chmodSync(box.path(round % 2 ? "a" : "b"), 0o644);
    box.write({ "deep/last": "new" });
    expect(await view()).toEqual({ a: "", b: "", "deep/last": "new" });
    rmSync(box.root, { recursive: true });
    box.write({ fresh: "1" });
    expect(await view()).toEqual({ fresh: "1" });
    box.write({ fresh: "2" });
    expect(await view()).toEqual({ fresh: "2" });
  });

  test("finds what changed among old files when events are lost, also in a folder that took another's place", async () => {
    const box = sandbox({ a: "", b: "", same: "1", edited: "1", "kit/x": "old", "../spare/x": "new" });
    await pause(50);
    const { view, tracker } = await follow(box, scans);
    const changed = [];
    tracker.subscribe((changes) => changed.push(...changes.map((change) => path.relative(box.root, change.path))));
    for (let round = 0; round < 20_000; round++) chmodSync(box.path(round % 2 ? "a" : "b"), 0o644);
    box.write({ edited: "2" });
    renameSync(box.path("kit"), box.path("../gone"));
    renameSync(box.path("../spare"), box.path("kit"));
    expect(await view()).toEqual(onDisk(box));
    expect(changed.sort()).toEqual(["a", "b", "edited", "kit/x"]);
  });

  test("sees a change behind a link, and follows small ignored folders but no library", async () => {
    const box = sandbox({
      "../outside": "1",
      ".gitignore": "gen/\n*.log\ntree\n",
      "gen/a": "1",
      "x.log": "",
      "node_modules/m/a.js": "",
      "env/pyvenv.cfg": "",
      "tree/.git": "",
      "tree/a": "",
    });
    symlinkSync(box.path("../outside"), box.path("link"));
    const { view, tracker } = await follow(box, scans);
    writeFileSync(box.path("../outside"), "2");
    box.write({ "gen/a": "2" });
    expect(await view()).toEqual({
      ".gitignore": "gen/\n*.log\ntree\n",
      "gen/a": "2",
      "x.log": "",
      link: "2",
      "tree/a": "",
    });
    const standings = () => ["gen/a", "x.log", "tree/a"].map((name) => tracker.tree.standing(box.path(name)));
    expect(standings()).toEqual(["ignored", "ignored", undefined]);
    box.write({ ".gitignore": "" });
    await view();
    expect(standings()).toEqual(["source", "source", "source"]);
  });
});
