import type { ToolCall } from "../../session/tool-call.ts";

/** The function with its first argument fixed to the call. */
export function forCall<A extends unknown[], R>(
  call: ToolCall,
  action: (call: ToolCall, ...args: A) => R,
): (...args: A) => R {
  return (...args) => action(call, ...args);
}
