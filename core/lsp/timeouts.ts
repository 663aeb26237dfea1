import type { Quirks } from "../model/launch.ts";

const DEFAULT_TIMEOUTS = { start: 60, ready: 45, request: 60, diagnostics: 15 };

export function timeoutMs(spec: Quirks, step: keyof typeof DEFAULT_TIMEOUTS): number {
  return (spec.timeouts?.[step] ?? DEFAULT_TIMEOUTS[step]) * 1000;
}
