export type HookKind =
  | "session.start"
  | "session.end"
  | "session.stop"
  | "prompt"
  | "tool.before"
  | "tool.after"
  | "tool.batch"
  | "edit.before"
  | "edit.after"
  | "subagent.start"
  | "subagent.stop";

/** One of a host's events, in no host's terms. */
export interface HookEvent {
  kind: HookKind;
  /** The real path of the folder that the agent's commands start in. */
  cwd: string;
  /** The tool calls that it is about: one, several for a batch, or none. */
  uses: ToolUse[];
}

export type ToolUse =
  /** Paths are absolute and real. */
  | { type: "edit" | "read"; files: string[] }
  /** `failed` is known only afterwards, and not on every host. */
  | { type: "shell"; command: string; failed?: boolean }
  | { type: "other"; name: string };

/** What a hook has to say. */
export interface Advice {
  /** Text for the model. */
  context?: string;
  /** Why the tool call must not run. Only before one. */
  deny?: string;
}
