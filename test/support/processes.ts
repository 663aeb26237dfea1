import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** A process that has ended but has not been waited for counts as gone. */
export function isRunning(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).includes("Z");
  } catch {
    return false;
  }
}

export function descendants(pid) {
  const table = execFileSync("ps", ["-axo", "pid=,ppid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = [pid];
  for (const member of family) family.push(...table.filter(([, parent]) => parent === member).map(([child]) => child));
  return family.slice(1);
}

/** The deadline only keeps a failure from hanging; it is no measure of speed. */
export async function eventually(check) {
  for (const end = Date.now() + 30_000; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export function untilGone(pids) {
  return eventually(() => {
    const left = pids.filter(isRunning);
    if (left.length > 0) throw new Error(`still running: ${left}`);
  });
}

/** The process ids in the text of `lsp_session` or bare `hsp`. */
export function pidsIn(status) {
  return {
    broker: Number(/^broker pid (\d+)/m.exec(status)?.[1]),
    servers: [...status.matchAll(/^server .* — pid (\d+)/gm)].map((match) => Number(match[1])),
  };
}
