import { homedir } from "node:os";
import path from "node:path";
import type { HostEvent, ToolUse } from "../api/hooks.ts";
import { realPath } from "../os/disk.ts";
import type { Advice } from "../runtime/hooks.ts";
import { type Fields, fieldsOf, type HostAdapter, listOf, text, texts } from "./adapter.ts";
import { inBatches, isFromClaude } from "./claude.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { idOfCall, type Sender } from "./identity.ts";
import { vscode } from "./vscode.ts";

/** In the order in which they are asked whether an event is theirs. */
const ADAPTERS = new Map(Object.entries({ cursor, gemini, vscode, copilot }));

/** Each kind, and the name of its event in Claude Code and Codex. */
export const EVENT_NAMES: Record<HostEvent["kind"], string> = {
  "session.start": "SessionStart",
  "session.end": "SessionEnd",
  "session.stop": "Stop",
  prompt: "UserPromptSubmit",
  "tool.before": "PreToolUse",
  "tool.after": "PostToolUse",
  "tool.batch": "PostToolBatch",
  "edit.before": "PreToolUse",
  "edit.after": "PostToolUse",
  "subagent.start": "SubagentStart",
  "subagent.stop": "SubagentStop",
};

/** The MCP tool that hooks call, with the kind and the payload's fields. It is not listed, so no model sees it. */
export const HOOK_TOOL = "hsp_hook";

const EDITS = ["edit", "write", "multiedit", "notebookedit", "apply_patch", "patch"];
const SHELLS = ["bash", "powershell", "shell", "exec_command"];
const LOOKING = /^\s*(ls|pwd|cd|grep|rg|find|wc|which|git (status|diff|log|show|blame|grep))(\s|$)/;
const MAY_WRITE = /[>`(\n]|(?<!&)&(?!&)|\s['"]?-(-output|-pre|-open|O|exec|delete|ok|fprint|fls)/;

/** What a host sent to a hook. */
export interface Payload {
  event: HostEvent;
  sender: Sender;
  /** The host's own name for the event, which its answer must repeat. */
  eventName: string;
  /** The tool call, if the event is about exactly one. */
  call?: { id: string; name: string; input: Fields };
  /** Only Codex numbers its turns. */
  isCodex: boolean;
  /** For a host whose events have another shape. */
  adapter?: HostAdapter;
}

/**
 * Reads any host's event. `host` is the one whose config ran the hook. Nothing for an unknown kind, and for an event
 * of a host that runs Claude Code's hooks besides its own.
 */
export function readPayload(kind: string, json: unknown, host = ""): Payload | undefined {
  if (!Object.hasOwn(EVENT_NAMES, kind)) return undefined;
  const given = fieldsOf(json);
  const adapter = isFromClaude(given) ? undefined : (adapterOf(given) ?? ADAPTERS.get(host));
  if (host === "claude" && adapter) return undefined;
  const fields = adapter ? adapter.read(given) : host === "claude" ? inBatches(given) : given;
  if (!fields) return undefined;
  const sender = { session: text(fields.session_id), subagent: text(fields.agent_id), cwd: text(fields.cwd) };
  const cwd = realPath(path.resolve(sender.cwd ?? "."));
  const [, subject, moment] = /^(tool|edit)\.(before|after)$/.exec(kind) ?? [];
  const calls = kind === "tool.batch" ? listOf(fields.tool_calls).map(fieldsOf) : moment ? [fields] : [];
  const uses = calls.map((call) => toolUse(call, cwd, subject === "edit", moment === "before"));
  const [use] = uses;
  const { originalFile, type } = fieldsOf(fields.tool_response);
  const original =
    typeof originalFile === "string" ? originalFile.replace(/^\uFEFF/, "") : type === "create" ? null : undefined;
  const exactKind = (moment ? `${use?.type === "edit" ? "edit" : "tool"}.${moment}` : kind) as HostEvent["kind"];
  const [name, input] = [text(fields.tool_name) ?? "", fieldsOf(fields.tool_input)];
  return {
    event: {
      kind: exactKind,
      cwd,
      uses,
      originals: use?.type === "edit" && use.files[0] && original !== undefined ? { [use.files[0]]: original } : {},
      batched: fields.batched === true || adapter?.silentAt.includes(exactKind) === true,
    },
    sender,
    eventName: text(given.hook_event_name) ?? EVENT_NAMES[exactKind],
    call: moment ? { id: text(fields.tool_use_id) ?? idOfCall(name, input, cwd), name, input } : undefined,
    isCodex: fields.turn_id !== undefined,
    adapter,
  };
}

/** The advice as the host reads it from a hook's output. Empty when there is none. */
export function hostAnswer({ event: { kind }, eventName, isCodex, adapter }: Payload, advice: Advice): string {
  const { context } = advice;
  const deny = kind.endsWith(".before") ? advice.deny : undefined;
  if (!(deny || context) || kind === "session.end") return "";
  if (adapter)
    return JSON.stringify(adapter.answer({ context: context || undefined, deny }, { kind, name: eventName }));
  const specific = (output: object) => JSON.stringify({ hookSpecificOutput: { hookEventName: eventName, ...output } });
  if (deny) return specific({ permissionDecision: "deny", permissionDecisionReason: deny, additionalContext: context });
  // Context alone sends Claude Code back to work, and it would show the model a reason twice.
  return isCodex && kind.endsWith(".stop")
    ? JSON.stringify({ decision: "block", reason: context })
    : specific({ additionalContext: context });
}

/** Hosts put their name for the server in front of a tool's. */
export function isCallOf({ name }: { name: string }, tools: string[]): boolean {
  return tools.some((tool) => name === tool || name.endsWith(`_${tool}`));
}

function adapterOf(fields: Fields): HostAdapter | undefined {
  return [...ADAPTERS.values()].find((adapter) => adapter.sent(fields));
}

function toolUse(call: Fields, cwd: string, saidToEdit: boolean, before: boolean): ToolUse {
  const name = text(call.tool_name) ?? "";
  const known = name.toLowerCase();
  const input = fieldsOf(call.tool_input);
  const command = texts(input.command ?? input.cmd).join(" ");
  if (SHELLS.includes(known) && command && onlyLooks(command)) return { type: "other", name, command };
  if (SHELLS.includes(known)) return { type: "shell", command, ...(!before && outcomeOf(call)) };
  const named = texts(input.file_path ?? input.filePath ?? input.notebook_path ?? input.path ?? input.paths);
  const patch = text(input.patchText ?? input.input ?? input.patch) ?? text(command) ?? text(call.tool_input);
  const names = named.length > 0 ? named : patchedFiles(patch ?? "");
  const files = [...new Set(names.map((file) => realPath(path.resolve(cwd, file.replace(/^~(?=\/)/, homedir)))))];
  const pattern = known === "grep" ? text(input.pattern) : undefined;
  if (pattern) return { type: "other", name, search: { pattern, paths: files } };
  if (known === "read") return { type: "read", files };
  const edits = (saidToEdit || EDITS.includes(known)) && call.hook_event_name !== "PostToolUseFailure";
  return edits ? { type: "edit", files } : { type: "other", name };
}

/** Much of what agents run. Such a command needs no watching, and takes no blame for what changes while it runs. */
function onlyLooks(line: string): boolean {
  return !MAY_WRITE.test(line) && line.split(/&&|\|\||[;|]/).every((command) => LOOKING.test(command));
}

function outcomeOf({ hook_event_name: event, tool_response: response, turn_id: turn }: Fields): { failed?: boolean } {
  const status = fieldsOf(response).exit_code ?? /^Exit code:? (\d+)/.exec(text(response) ?? "")?.[1];
  if (typeof status === "number" || typeof status === "string") return { failed: Number(status) !== 0 };
  // Claude Code has an event of its own for a command that fails. Codex has not.
  if (event === "PostToolUseFailure") return { failed: true };
  return event === "PostToolUse" && turn === undefined ? { failed: false } : {};
}

function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, file = ""]) =>
    file.trim(),
  );
}
