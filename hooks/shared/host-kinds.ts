import type { HostEvent } from "../../core/api/index.ts";

/** Every kind of event that an agent host sends. */
export const HOST_KINDS: HostEvent["kind"][] = [
  "session.start",
  "session.end",
  "session.stop",
  "subagent.start",
  "subagent.stop",
  "prompt",
  "tool.before",
  "tool.after",
  "tool.batch",
  "edit.before",
  "edit.after",
];
