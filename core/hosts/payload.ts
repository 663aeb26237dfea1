import { homedir } from "node:os";
import path from "node:path";
import type { HostEvent, ToolUse } from "../api/hooks.ts";
import { realPath } from "../os/disk.ts";
import type { Advice } from "../runtime/hooks.ts";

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

type Fields = Record<string, unknown>;

/** Who an event or a call is from, as far as the host says. */
export interface Sender {
  session?: string;
  subagent?: string;
  cwd?: string;
}

/** What a host sent to a hook. */
export interface Payload {
  event: HostEvent;
  sender: Sender;
  /** The host's own name for the event, which its answer must repeat. */
  eventName: string;
  /** The tool call, if the event is about exactly one. */
  call?: { id?: string; name: string; input: Fields };
  /** Only Codex numbers its turns. */
  isCodex: boolean;
}

/** Reads the JSON shape that Claude Code and Codex share, with any host's tool names. Nothing for an unknown kind. */
export function readPayload(kind: string, json: unknown): Payload | undefined {
  if (!Object.hasOwn(EVENT_NAMES, kind)) return undefined;
  const fields = fieldsOf(json);
  const sender = { session: text(fields.session_id), subagent: text(fields.agent_id), cwd: text(fields.cwd) };
  const cwd = realPath(path.resolve(sender.cwd ?? "."));
  const [, subject, moment] = /^(tool|edit)\.(before|after)$/.exec(kind) ?? [];
  const calls = kind === "tool.batch" ? listOf(fields.tool_calls).map(fieldsOf) : moment ? [fields] : [];
  const uses = calls.map((call) => toolUse(call, cwd, subject === "edit", moment === "before"));
  const [use] = uses;
  const { originalFile, type } = fieldsOf(fields.tool_response);
  const original =
    typeof originalFile === "string" ? originalFile.replace(/^\uFEFF/, "") : type === "create" ? null : undefined;
  return {
    event: {
      kind: (moment ? `${use?.type === "edit" ? "edit" : "tool"}.${moment}` : kind) as HostEvent["kind"],
      cwd,
      uses,
      originals: use?.type === "edit" && use.files[0] && original !== undefined ? { [use.files[0]]: original } : {},
      batched: fields.batched === true,
    },
    sender,
    eventName: text(fields.hook_event_name) ?? EVENT_NAMES[kind as HostEvent["kind"]],
    call: moment
      ? { id: text(fields.tool_use_id), name: text(fields.tool_name) ?? "", input: fieldsOf(fields.tool_input) }
      : undefined,
    isCodex: fields.turn_id !== undefined,
  };
}

/** The advice as the host reads it from a hook's output. Empty when there is none. */
export function hostAnswer({ event, eventName, isCodex }: Payload, { context, deny }: Advice): string {
  const specific = (output: object) => JSON.stringify({ hookSpecificOutput: { hookEventName: eventName, ...output } });
  if (deny && event.kind.endsWith(".before"))
    return specific({ permissionDecision: "deny", permissionDecisionReason: deny, additionalContext: context });
  if (!context || event.kind === "session.end") return "";
  // Context alone sends Claude Code back to work, and it would show the model a reason twice.
  return isCodex && event.kind.endsWith(".stop")
    ? JSON.stringify({ decision: "block", reason: context })
    : specific({ additionalContext: context });
}

/** Hosts put their name for the server in front of a tool's. */
export function isCallOf({ name }: { name: string }, tools: string[]): boolean {
  return tools.some((tool) => name === tool || name.endsWith(`_${tool}`));
}

function toolUse(call: Fields, cwd: string, saidToEdit: boolean, before: boolean): ToolUse {
  const name = text(call.tool_name) ?? "";
  const known = name.toLowerCase();
  const input = fieldsOf(call.tool_input);
  const words = input.command ?? input.cmd;
  const command = Array.isArray(words) ? words.flatMap((word) => text(word) ?? []).join(" ") : text(words);
  if (SHELLS.includes(known) && command && onlyLooks(command)) return { type: "other", name };
  if (SHELLS.includes(known)) return { type: "shell", command: command ?? "", ...(!before && outcomeOf(call)) };
  const named = text(input.file_path ?? input.filePath ?? input.notebook_path ?? input.path);
  const names = named ? [named] : patchedFiles(text(input.patchText) ?? command ?? text(call.tool_input) ?? "");
  const files = [...new Set(names.map((file) => realPath(path.resolve(cwd, file.replace(/^~(?=\/)/, homedir)))))];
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

function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

function fieldsOf(value: unknown): Fields {
  const parsed = decoded(value);
  return parsed && typeof parsed === "object" ? (parsed as Fields) : {};
}

function listOf(value: unknown): unknown[] {
  const parsed = decoded(value);
  return Array.isArray(parsed) ? parsed : [];
}

/** Claude Code's `mcp_tool` hooks send objects as JSON text. */
function decoded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}
