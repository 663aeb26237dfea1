import { textOf } from "./disk.ts";

/** Nothing for a file that cannot be read, or holds no JSON. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(textOf(file).trim()) ?? undefined;
  } catch {
    return undefined;
  }
}
