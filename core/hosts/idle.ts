import type { ToolUse } from "../api/hooks.ts";
import type { Installation } from "../config/installation.ts";
import { switchValue } from "../model/settings.ts";
import { readJson, stampOf, statOf } from "../os/disk.ts";
import { stateFile } from "../runtime/state-files.ts";
import { agentId } from "./identity.ts";
import { isCallOf, type Payload } from "./payload.ts";

/**
 * Most events are about tool calls that touch no file. When every hook has said that it can skip those, a record is
 * left, by which the next such event is answered without loading HSP.
 */
export interface IdleRecord {
  version: 1;
  circumstances: string;
  /** The files that decide which hooks there are, and those that the hooks wait on. */
  stamps: [file: string, stamp: string][];
  /** HSP's own tools that write files, whose calls are never skipped. */
  writers: string[];
}

export function isIdle(installation: Installation, state: string, payload: Payload): boolean {
  const record = isMinor(payload, []) ? readJson<IdleRecord>(idleFile(state, payload)) : undefined;
  return (
    record?.version === 1 &&
    record.circumstances === circumstancesOf(installation, payload) &&
    isMinor(payload, record.writers) &&
    record.stamps.every(([file, stamp]) => stampOf(statOf(file)) === stamp)
  );
}

/** Whether the event's tool calls neither read a file, nor write one, nor run a command that might, nor end a search for a word. */
export function isMinor({ event: { kind, uses } }: Payload, writers: string[]): boolean {
  const isHinted = (use: ToolUse) =>
    kind === "tool.after" && switchValue(process.env.HSP_GREP_HINTS) !== false && maySearchWord(use);
  return (
    kind.startsWith("tool.") && uses.every((use) => use.type === "other" && !isCallOf(use, writers) && !isHinted(use))
  );
}

function maySearchWord(use: ToolUse): boolean {
  if (use.type !== "other") return false;
  return use.search ? !/[\s|.*+?()[\]{}]/.test(use.search.pattern) : /\b(grep|rg)\b/.test(use.command ?? "");
}

export function idleFile(state: string, { sender, event }: Payload): string {
  return stateFile(state, "idle", `${event.kind}-${agentId(process.env, sender) ?? "shell"}`);
}

/** All besides files that may change which hooks run, or what they want. */
export function circumstancesOf({ root, version }: Installation, { event }: Payload): string {
  const settings = Object.entries(process.env).filter(([name]) =>
    /^((HSP|LSP)_|XDG_CONFIG_HOME|CLAUDE_PROJECT_DIR)/.test(name),
  );
  return JSON.stringify([root, version, event.cwd, settings.sort()]);
}
