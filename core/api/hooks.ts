import type { Context } from "./context.ts";
import type { TextChange } from "./impact.ts";

/** schemas/hook.schema.json describes each member, and those of a command. */
export interface Hook<Kind extends HookKind = HookKind> {
  apiVersion: 1;
  description: string;
  on: Kind[];
  timeoutSeconds?: number;
  onlyIfAllowed?: boolean;
  replaces?: boolean;
  run(event: HookEvent & { kind: Kind }, ctx: HookContext): HookResult | Promise<HookResult>;
  resume?(ctx: HookContext): Promise<void>;
  commands?: Record<string, ShellCommand>;
  status?(ctx: Context): Promise<string[]>;
}

/** Only gives `event` its type; a plain object is a hook too. */
export function defineHook<const Kind extends HookKind>(hook: Hook<Kind>): Hook<Kind> {
  return hook;
}

/** Text for the model, and before an action, why it must not go ahead. */
export type HookResult = undefined | string | { context?: string; deny?: string };
export type HookEvent = HostEvent | StageEvent;
export type HookKind = HookEvent["kind"];

/** One of an agent host's events, in no host's terms. */
export interface HostEvent {
  kind: `session.${"start" | "end" | "stop"}` | `subagent.${"start" | "stop"}` | "prompt" | ToolEventKind;
  /** The real path of the folder that the agent's commands start in. */
  cwd: string;
  /** The tool calls that it is about: one, several for a batch, or none. */
  uses: ToolUse[];
  /** An edited file's earlier text where the host gives it; `null` for a new file. */
  originals: Record<string, string | null>;
  /** A `tool.batch` event follows. */
  batched: boolean;
}

type ToolEventKind = `${"tool" | "edit"}.${"before" | "after"}` | "tool.batch";

/** `failed` is known only afterwards, and not on every host. `write` is a tool of HSP's own that writes files. */
export type ToolUse =
  | { type: "edit" | "read"; files: string[] }
  | { type: "shell"; command: string; failed?: boolean }
  | { type: "write"; name: string }
  /** `command` is a shell line that only looks. `search` is a call of the host's text search. */
  | { type: "other"; name: string; command?: string; search?: { pattern: string; paths: string[] } };

/** What happened to one of HSP's own edits. `write` comes before one is applied or undone, and may be denied. */
export interface StageEvent {
  kind: "stage" | "discard" | "write" | "confirm" | "undo";
  /** The stage's id. */
  stage: string;
  /** What it does, such as `rename total to sum`. */
  message: string;
  files: string[];
  symbols: string[];
}

export interface HookContext extends Context {
  /** By `now()`, when the agent should have its answer: HSP_HOOK_BUDGET_MS after the hook began. */
  readonly deadline: number;
  /** A context sees the files as they were when it was made, and ends with `run`. This one is new, and lasts. */
  later(signal?: AbortSignal, options?: { warmOnly?: boolean }): HookContext;
  /** Whether a server for the file is running and ready. A `warmOnly` context takes all others to be missing. */
  isWarm(file: string): Promise<boolean>;
  /** What the event's tool calls changed, and whether anything else did since the last event. Nothing if unknown. */
  changes(): Promise<{ files: TextChange[]; checkout: string; othersChanged?: boolean } | undefined>;
  /** Whether the file is a project's own: neither installed code, nor a scratch file outside every project. */
  isProjectFile(file: string): boolean;
  /** Starts the file's server without waiting for it. `checksDisk`: a check is ready that cannot be shown other texts. */
  preload(file: string): Promise<{ checksDisk: boolean }>;
  /** Present only in a process that ends with the event. */
  resumeInBackground?(): void;
  /** Says that events of this kind whose uses are all `other` mean nothing to the hook until one of the files changes. */
  skipUntilChanged(files: string[]): void;
}

export interface ShellCommand {
  description: string;
  options?: Record<string, string>;
  arguments?: Record<string, string>;
  run(shell: Shell, ctx: Context): Promise<number>;
}

export interface Shell {
  words: string[];
  options: Record<string, string | true | undefined>;
  print(text: string): void;
  warn(text: string): void;
}
