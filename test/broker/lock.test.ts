import { statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { lockBlocking } from "../../core/cli/blocking-lock.ts";
import { withLock } from "../../core/os/lock.ts";
import { eventually } from "../support/processes.ts";
import { sandbox } from "../support/sandbox.ts";

test("a lock is renewed through a long task, and the next task waits for it", async () => {
  const file = sandbox().path("state/file");
  const order = [];
  const first = withLock(file, async () => {
    const { mtimeMs } = statSync(`${file}.lock`);
    await eventually(() => expect(statSync(`${file}.lock`).mtimeMs).toBeGreaterThan(mtimeMs));
    order.push("first");
  });
  await Promise.all([first, withLock(file, () => order.push("second"))]);
  expect(order).toEqual(["first", "second"]);
});

test("a stalled holder learns that it lost the lock, and does not release its successor's", () => {
  const file = sandbox().path("file");
  const stalled = lockBlocking(file);
  utimesSync(`${file}.lock`, 0, 0);
  const successor = lockBlocking(file);
  stalled.release();
  expect([stalled.renew(), successor.renew()]).toEqual([false, true]);
  successor.release();
});

test("a lock in a folder that cannot be made fails with the system's error", async () => {
  const file = sandbox({ plain: "" }).path("plain/state/file");
  await expect(withLock(file, () => {})).rejects.toMatchObject({ code: "ENOTDIR" });
});
