import { HspError } from "../../core/api/index.ts";

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const MAX_MS = 24 * 3_600_000;

/** Milliseconds from `90s`, `3m`, `1m30s` or a bare number of seconds. `name` is what the user set. */
export function parseDuration(name: string, text: string): number {
  const spelled = text
    .trim()
    .toLowerCase()
    .replace(/^[\d.]+$/, "$&s");
  const parts = [...spelled.matchAll(/(\d+(?:\.\d+)?) ?(ms|s|m|h) ?/gy)];
  const ms = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
  if (parts.length > 0 && parts.map(([part]) => part).join("") === spelled && ms <= MAX_MS) return Math.round(ms);
  throw new HspError(
    `${name} is ${JSON.stringify(text.slice(0, 40))}; it must be a duration of at most 24h, such as 30s, 3m or 1h30m.`,
    "usage",
  );
}

/** To the second below ten minutes, and to the minute above. */
export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.max(0, ms < 600_000 ? Math.round(ms / 1000) : Math.round(ms / 60_000) * 60);
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts).reduce((text, [unit, count]) => (count ? text + count + unit : text), "") || "0s";
}
