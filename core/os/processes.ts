import { type ChildProcess, execFile, type SpawnOptions } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import spawn from "cross-spawn";
import type { LaunchSpec } from "../model/launch.ts";
import { IS_WINDOWS } from "./platform.ts";
import { statFields } from "./process-marks.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  residentBytes: number;
  /** Processor time, in the system's own unit. */
  time: string;
}

/** Starts a program in a process group of its own, so that `killTree` reaches its children. */
export function spawnGroup([program = "", ...args]: string[], options: SpawnOptions): ChildProcess {
  return spawn(program, args, { ...options, detached: !IS_WINDOWS, windowsHide: true });
}

/** Where to start a server. Windows cannot delete a process's working folder, such as a worktree that is done with. */
export function workingFolder({ root, command, anyWorkingFolder }: LaunchSpec): string {
  return IS_WINDOWS && anyWorkingFolder ? path.dirname(command[0] ?? root) : root;
}

/** Kills the group of a process from `spawnGroup`, and the given descendants, which may have left the group. */
export function killTree(pid: number | undefined, descendants: ProcessRow[] = []): void {
  if (pid && IS_WINDOWS) spawnGroup(["taskkill", "/pid", String(pid), "/t", "/f"], { stdio: "ignore" });
  else if (pid)
    for (const target of [-pid, ...descendants.map((row) => row.pid)]) {
      try {
        process.kill(target, "SIGKILL");
      } catch {
        // It has already ended.
      }
    }
}

/** Has the child's group killed once the child has ended, or HSP has, even if HSP is killed outright. */
export function guardGroup(child: ChildProcess): void {
  if (IS_WINDOWS || !child.pid) return;
  const command = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$1"', "hsp-guard", String(child.pid)];
  const guard = spawnGroup(command, { stdio: ["pipe", "ignore", "ignore"], cwd: "/", env: {} });
  guard.on("error", () => {}).stdin?.on("error", () => {});
  child.once("exit", () => guard.stdin?.end());
}

/** A process and all its descendants. Empty on Windows, and where a sandbox hides the processes. */
export async function processTree(pid: number | undefined): Promise<ProcessRow[]> {
  return treeIn(await processTable().catch(() => []), pid);
}

/** The memory of each process with its descendants. 0 where that cannot be seen. */
export async function residentBytesOf(pids: (number | undefined)[]): Promise<number[]> {
  const table = await processTable().catch(() => []);
  return pids.map((pid) => treeIn(table, pid).reduce((sum, row) => sum + row.residentBytes, 0));
}

function treeIn(table: ProcessRow[], pid: number | undefined): ProcessRow[] {
  const tree = table.filter((row) => row.pid === pid);
  for (const member of tree) tree.push(...table.filter((row) => row.parent === member.pid));
  return tree;
}

async function processTable(): Promise<ProcessRow[]> {
  if (IS_WINDOWS) return [];
  // Containers often lack ps.
  if (process.platform === "linux")
    return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(Number(name)) : []));
  const { stdout } = await promisify(execFile)("/bin/ps", ["-axo", "pid=,ppid=,rss=,time="]);
  return stdout
    .trim()
    .split("\n")
    .map((line) => {
      const [pid, parent, kilobytes, time = ""] = line.trim().split(/\s+/);
      return { pid: Number(pid), parent: Number(parent), residentBytes: Number(kilobytes) * 1024, time };
    });
}

function fromProc(pid: number): ProcessRow[] {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    const parent = Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]);
    const residentBytes = Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024;
    const [user, system] = statFields(pid).slice(11);
    return [{ pid, parent, residentBytes, time: `${user}+${system}` }];
  } catch {
    // It ended while the table was read.
    return [];
  }
}
