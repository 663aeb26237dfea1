import { existsSync, readFileSync, statSync } from "node:fs";
import { parse } from "smol-toml";

/** A configuration file's text, with plain line ends and no byte order mark. Empty if there is no such file. */
export function textOf(file: string): string {
  const isFile = existsSync(file) && statSync(file).isFile();
  return isFile ? new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n") : "";
}

/** Empty for a file that does not parse, which is for its own tools to report. */
export function tomlOf(file: string): Record<string, unknown> {
  try {
    return parse(textOf(file));
  } catch {
    return {};
  }
}

/** The value below these keys in parsed data of any shape. */
export function at(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}
