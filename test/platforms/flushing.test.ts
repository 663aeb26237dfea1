import fs from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { flush, perform } from "../../core/edit/steps.ts";
import { sandbox } from "../support/sandbox.ts";

const platform = vi.hoisted(() => ({ IS_WINDOWS: false, IS_MACOS: false }));
vi.mock("../../core/os/platform.ts", () => platform);
afterEach(() => void vi.restoreAllMocks());

test.each([
  ["macOS, through to the drive, which is flushed once", true, 1],
  ["other systems, and each is flushed", false, 3],
])("an edit's files are written on %s", (_, isMacos, flushes) => {
  platform.IS_MACOS = isMacos;
  const box = sandbox();
  const steps = ["a", "b", "c"].map((name) => ({
    kind: "write",
    path: box.path(name),
    before: null,
    after: btoa(name),
  }));
  const [open, fsync] = [vi.spyOn(fs, "openSync"), vi.spyOn(fs, "fsyncSync")];
  steps.forEach(perform);
  const writeThrough = open.mock.calls.map(([, flags]) => (flags & fs.constants.O_SYNC) !== 0);
  flush(steps);
  expect(writeThrough).toEqual([isMacos, isMacos, isMacos]);
  expect(fsync).toHaveBeenCalledTimes(flushes);
  expect(box.read("c")).toBe("c");
});
