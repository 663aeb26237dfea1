import type { HostEvent } from "../api/hooks.ts";
import type { Advice } from "../runtime/hooks.ts";

export type Fields = Record<string, unknown>;

/** Translates between one host's hooks and the JSON shape that Claude Code and Codex share. */
export interface HostAdapter {
  /** Whether the event is surely this host's. Hosts run each other's hook files, so the file does not tell. */
  sent(fields: Fields): boolean;
  /** The event in the shared shape. Nothing for one that is to be ignored. */
  read(fields: Fields): Fields | undefined;
  /** The events at which the host shows the model no context. */
  silentAt: HostEvent["kind"][];
  answer(advice: Advice, event: { kind: HostEvent["kind"]; name: string }): object;
}

export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The texts in a list, or a single one. */
export function texts(value: unknown): string[] {
  return [value].flat().flatMap((item) => text(item) ?? []);
}

export function fieldsOf(value: unknown): Fields {
  const parsed = decoded(value);
  return parsed && typeof parsed === "object" ? (parsed as Fields) : {};
}

export function listOf(value: unknown): unknown[] {
  const parsed = decoded(value);
  return Array.isArray(parsed) ? parsed : [];
}

/** Several hosts send objects as JSON text. */
function decoded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}
