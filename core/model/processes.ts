import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";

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
    return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(name) : []));
  const { stdout } = await promisify(execFile)("/bin/ps", ["-axo", "pid=,ppid=,rss=,time="]);
  return stdout
    .trim()
    .split("\n")
    .map((line) => {
      const [pid, parent, kilobytes, time = ""] = line.trim().split(/\s+/);
      return { pid: Number(pid), parent: Number(parent), residentBytes: Number(kilobytes) * 1024, time };
    });
}

function fromProc(pid: string): ProcessRow[] {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    const parent = Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]);
    const residentBytes = Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024;
    // The fields after the program's name, which may hold spaces; utime and stime are the 12th and 13th of them.
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return [{ pid: Number(pid), parent, residentBytes, time: fields.slice(11, 13).join("+") }];
  } catch {
    // It ended while the table was read.
    return [];
  }
}
