import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { listing, readJson, realPath, statOf } from "../os/disk.ts";
import { stateFile, tidyFolder } from "../runtime/state-files.ts";
import { checkoutOf, type Sender } from "./identity.ts";
import type { Payload } from "./payload.ts";

const FORGET_AFTER_MS = 3600_000;

interface Notice extends Sender {
  /** For a shell command, its words. */
  words?: string[];
  /** Where the command runs, if its host does not tell the shell whose it is. */
  checkout?: string;
}

/**
 * Hosts tell only their hooks which subagent makes a tool call. So the hook before a call that reaches HSP leaves
 * a notice for the process that gets the call, and the hook after it takes the notice away.
 */
export function keepNotice(state: string, { event, call, sender, adapter }: Payload): void {
  const [use] = event.uses;
  const words = use?.type === "shell" ? wordsIn(use.command) : undefined;
  if (!call || !(words ? words.includes("hsp") : isOwnTool(call.name))) return;
  const file = stateFile(state, "senders", call.id);
  if (event.kind === "tool.before") {
    tidyFolder(path.dirname(file), FORGET_AFTER_MS);
    const checkout = adapter && (checkoutOf(event.cwd) ?? event.cwd);
    writeFileSync(file, JSON.stringify({ ...sender, words, checkout } satisfies Notice), { mode: 0o600 });
  } else rmSync(file, { force: true });
}

/** Hosts put their name for the server in front of a tool's. */
function isOwnTool(name: string): boolean {
  return /(^|_)[hl]sp_/.test(name);
}

export function takeSenderOfCall(state: string, id: string): Sender | undefined {
  const file = stateFile(state, "senders", id);
  const notice = readJson<Notice>(file);
  if (notice) rmSync(file, { force: true });
  return notice;
}

/** Of the shell commands that run in the session or the checkout, the newest that has all these arguments. */
export function senderOfCommand(state: string, session: string | undefined, args: string[]): Sender | undefined {
  const folder = path.dirname(stateFile(state, "senders", ""));
  const files = listing(folder).map((name) => path.join(folder, name));
  const notices = files
    .sort((a, b) => (statOf(b)?.mtimeMs ?? 0) - (statOf(a)?.mtimeMs ?? 0))
    .flatMap((file) => readJson<Notice>(file) ?? [])
    .filter(({ words }) => words);
  const own = notices.filter((notice) => session && [notice.session, notice.subagent].includes(session));
  const cwd = realPath(".");
  const near = own.length > 0 ? own : notices.filter(({ checkout }) => checkout === (checkoutOf(cwd) ?? cwd));
  const wanted = wordsIn(args.join(" "));
  // Arguments that the shell has expanded match no notice, but the session's only one is still this command's.
  return (
    near.find(({ words }) => wanted.every((word) => words?.includes(word))) ?? (own.length === 1 ? own[0] : undefined)
  );
}

function wordsIn(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}
