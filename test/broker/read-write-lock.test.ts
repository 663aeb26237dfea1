import { expect, onTestFinished, test, vi } from "vitest";
import { ReadWriteLock } from "../../core/broker/read-write-lock.ts";

test("a read never runs during a trial, however long either has waited, and a slow read holds up no other", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const lock = new ReadWriteLock();
  const { signal } = new AbortController();
  const events = [];
  const lasting = (name, ms) => async () => {
    events.push(`${name} begins`);
    await new Promise((resolve) => setTimeout(resolve, ms));
    events.push(`${name} ends`);
  };
  lock.shared(signal, lasting("slow read", 1000));
  lock.alone(signal, lasting("trial", 5000));
  lock.shared(signal, lasting("early read", 10));
  await vi.advanceTimersByTimeAsync(900);
  lock.shared(signal, lasting("late read", 10));
  await vi.runAllTimersAsync();
  expect(events).toEqual([
    "slow read begins",
    "early read begins",
    "early read ends",
    "slow read ends",
    "trial begins",
    "trial ends",
    "late read begins",
    "late read ends",
  ]);
});
