import { readFileSync, readlinkSync } from "node:fs";
import { codeOf } from "../model/errors.ts";

/** Tells a process from a later one with its id, and from one in another container. Only Linux gives more than the id. */
export interface ProcessMark {
  pid: number;
  started: string;
  namespace: string;
}

/** Nothing for a process that is not running. */
export function markOf(pid: number): ProcessMark | undefined {
  try {
    if (process.platform !== "linux") {
      process.kill(pid, 0);
      return { pid, started: "", namespace: "" };
    }
    const fields = statFields(pid);
    return fields[0] === "Z" ? undefined : { pid, started: fields[19] ?? "", namespace: ownNamespace() };
  } catch (error) {
    return codeOf(error) === "EPERM" ? { pid, started: "", namespace: "" } : undefined;
  }
}

export function fateOf({ pid, started, namespace }: ProcessMark): "running" | "ended" | "unknown" {
  if (namespace !== ownNamespace()) return "unknown";
  return markOf(pid)?.started === started ? "running" : "ended";
}

/** Linux only. The fields that follow the program's name, which may hold anything. Throws if the process is gone. */
export function statFields(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function ownNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}
