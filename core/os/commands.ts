import { once } from "node:events";
import { HspError, messageOf } from "../model/errors.ts";
import { LATE, within } from "../model/waiting.ts";
import { killTree, spawnGroup } from "./processes.ts";

const MAX_OUTPUT = 20_000_000;

export interface CommandOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  seconds: number;
  input?: string;
  onOutput?(text: string): void;
}

export interface Finished {
  /** Nothing if a signal ended it. */
  status: number | undefined;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end, with no shell. At the deadline, or when the call is cancelled, its children end with it. */
export async function runCommand(command: string[], options: CommandOptions): Promise<Finished> {
  const { cwd, env, signal, seconds, input, onOutput } = options;
  const [program] = command;
  const child = spawnGroup(command, { cwd, env });
  const output = { stdout: "", stderr: "" };
  let flooded = false;
  const end = () => killTree(child.pid);
  for (const name of ["stdout", "stderr"] as const)
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      flooded ||= output[name].length > MAX_OUTPUT;
      if (flooded) return end();
      output[name] += text;
      onOutput?.(text);
    });
  child.stdin?.on("error", () => {}).end(input);
  process.once("exit", end);
  try {
    const closed = await within(once(child, "close"), seconds * 1000, signal);
    if (closed === LATE) throw new HspError(`${program} did not finish within ${seconds} s`, "timeout");
    if (flooded) throw new HspError(`${program} wrote over ${MAX_OUTPUT} characters`);
    return { status: closed[0] ?? undefined, ...output };
  } catch (error) {
    end();
    throw error instanceof HspError ? error : new HspError(`${program} could not be run (${messageOf(error)})`);
  } finally {
    process.off("exit", end);
  }
}
