import { type Context, remember, type Source } from "../../../core/api/index.ts";
import type { ModuleText } from "./model.ts";

const readings = new WeakMap<Source, Map<string, ModuleText>>();

/** Keeps what was read from a file for as long as its text and the `settings` stay. Each caller gets a copy to resolve. */
export async function readOnce(
  ctx: Context,
  file: string,
  text: string,
  settings: string,
  read: () => Promise<ModuleText>,
): Promise<ModuleText> {
  const source = text ? ctx.files.readable(file) : undefined;
  if (source?.text !== text) return read();
  const known = remember(readings, source, () => new Map());
  const module = known.get(settings) ?? (await read());
  known.set(settings, module);
  return structuredClone(module);
}
