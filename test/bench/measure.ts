import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { rgPath } from "@vscode/ripgrep";
import { Sandbox } from "../support/sandbox.ts";

export async function timed(task) {
  const started = performance.now();
  await task();
  return performance.now() - started;
}

export function middle(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median time of a task. `before` runs ahead of each round and is not timed. */
export async function median(rounds, task, before) {
  return (await inTurn(rounds, { task }, { task: before })).task;
}

/** The median time of each task, by name. They take turns, since a shared machine's speed drifts within seconds. */
export async function inTurn(rounds, tasks, before = {}) {
  const times = Object.fromEntries(Object.keys(tasks).map((key) => [key, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [key, task] of Object.entries(tasks)) {
      await before[key]?.(round);
      times[key].push(await timed(() => task(round)));
    }
  }
  return Object.fromEntries(Object.entries(times).map(([key, values]) => [key, middle(values)]));
}

/** In an empty environment like a sandbox's: a variable such as NODE_EXTRA_CA_CERTS can triple it. */
export function startNode() {
  execFileSync(process.execPath, ["-e", "0"], { env: {} });
}

export function ripgrepPass(root, word) {
  execFileSync(rgPath, ["-w", "-F", "-n", word, "."], { cwd: root, maxBuffer: 2 ** 28 });
}

/** With `RssAnon`, only the pages that are the process's own: the rest is Node's program, which all its processes share. */
export function residentMegabytes(pid, field = "VmRSS") {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** An answer counts only if it is complete. */
export function insist(condition, what) {
  if (!condition) throw new Error(`wrong answer: ${what}`);
}

export async function inSandbox(env, task) {
  const box = new Sandbox({}, env);
  try {
    return await task(box);
  } finally {
    await box.close();
  }
}
