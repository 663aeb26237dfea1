import { expect, onTestFinished, test, vi } from "vitest";
import { ReadWriteLock } from "../core/broker/read-write-lock.ts";

test("a read never runs during a trial, however long either has waited, and a slow read holds up no other", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const turns = new ReadWriteLock();
  const { signal } = new AbortController();
  const events = [];
  const lasting = (name, ms) => async () => {
    events.push(`${name} begins`);
    await new Promise((resolve) => setTimeout(resolve, ms));
    events.push(`${name} ends`);
  };
  turns.shared(signal, lasting("slow read", 1000));
  turns.alone(signal, lasting("trial", 5000));
  turns.shared(signal, lasting("early read", 10));
  await vi.advanceTimersByTimeAsync(900);
  turns.shared(signal, lasting("late read", 10));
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
