import { readFileSync } from "node:fs";

/** Nothing for text that is no JSON. */
export function parseJson<T>(text: string): Partial<T> | null | undefined {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** For files that are the only copy of nothing, so that one which cannot be read counts as absent. */
export function readDisposable<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) ?? undefined;
  } catch {
    return undefined;
  }
}
