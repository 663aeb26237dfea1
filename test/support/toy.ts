import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { eventually } from "./processes.ts";
import { sandbox } from "./sandbox.ts";

const SERVER = path.join(import.meta.dirname, "scripted-server.mjs");

/**
 * A sandbox with a route for `*.toy` whose servers are scripted. `servers` maps names to `{ script, ...manifestOptions }`,
 * and is given `gate(name)`, the path of a gate that `box.release(name)` opens.
 */
export function toySandbox(servers, { files = {}, env = {}, route = {} } = {}) {
  const box = sandbox({ "a.toy": "def total\n", "b.toy": "total\n", ...files }, env);
  const gate = (name) => path.join(box.home, `gate-${name}`);
  const logFile = path.join(box.home, "toy.log");
  const entries = Object.entries(servers(gate)).map(([name, { script = {}, ...options }]) => [
    name,
    { command: [process.execPath, SERVER, JSON.stringify({ log: logFile, ...script })], ...options },
  ]);
  const chain = entries.map(([name]) => name).filter((name) => !route.linters?.includes(name));
  box.configure("routes/toy.yaml", {
    schemaVersion: 1,
    language: "Toy",
    files: { "*.toy": "toy" },
    chain,
    servers: Object.fromEntries(entries),
    ...route,
  });
  /** The log's lines that begin with the text, each as the server's pid and the rest of the line. */
  const logged = (start) =>
    (existsSync(logFile) ? readFileSync(logFile, "utf8").trim().split("\n") : [])
      .map((line) => /^(\d+) (.*)/.exec(line))
      .filter((match) => match?.[2].startsWith(start))
      .map(([, pid, line]) => ({ pid: Number(pid), rest: line.slice(start.length).trim() }));
  return Object.assign(box, {
    logged,
    release: (name) => box.write({ [gate(name)]: "" }),
    /** Waits until so many such lines are logged, and returns the last. */
    untilLogged: (start, count = 1) =>
      eventually(() => logged(start)[count - 1] ?? Promise.reject(new Error(`${start} was not logged`))),
  });
}
