import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { statFields } from "./process-marks.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  residentBytes: number;
  /** Processor time, in the system's own unit. */
  time: string;
}

/** A process and all its descendants. Empty on Windows. */
export async function processTree(pid: number): Promise<ProcessRow[]> {
  const table = await processTable();
  const tree = table.filter((row) => row.pid === pid);
  for (const member of tree) tree.push(...table.filter((row) => row.parent === member.pid));
  return tree;
}

/** A text that changes whenever a process or one of its descendants has worked. Empty where that is not known. */
export async function processorTime(pid: number | undefined): Promise<string> {
  const tree = pid ? await processTree(pid).catch(() => []) : [];
  return tree.map((row) => row.time).join();
}

async function processTable(): Promise<ProcessRow[]> {
  if (process.platform === "win32") return [];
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
