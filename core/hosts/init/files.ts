import { readFileSync } from "node:fs";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { parse as parseToml, stringify as stringifyToml, TomlError } from "smol-toml";
import { codeOf, HspError, messageOf } from "../../model/errors.ts";
import { isMap } from "../../model/merge.ts";

/** One thing that a host's config must hold: a value at a key, or an item in the list there. */
export type HostSetting = { at: string[]; value: unknown } & ({ isOurs?: never } | { isOurs(item: unknown): boolean });

export interface ConfigFilePlan {
  file: string;
  /** The settings that the file lacks. */
  added: HostSetting[];
  text: string;
}

/** The file's text with the settings that it lacks. All else stays byte for byte, an entry that the user has changed too. */
export function planFile(file: string, settings: HostSetting[]): ConfigFilePlan {
  const format = formatOf(file);
  const original = readConfig(file);
  const bom = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = original.slice(bom.length);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  try {
    const added = settings.filter((setting) => !holds(format.read(text), setting));
    for (const setting of added) text = format.add(text, setting, eol);
    const result = format.read(text);
    if (!added.every((setting) => holds(result, setting))) throw new Error("the new entry would not take effect");
    return { file, added, text: bom + text };
  } catch (error) {
    const cause = `${messageOf(error).split("\n")[0]}${error instanceof TomlError ? ` on line ${error.line}` : ""}`;
    throw new HspError(`${file} cannot be extended: ${cause}. Nothing was written. Correct it, and run this again.`);
  }
}

/** The settings alone, in the file's own format. */
export function showSettings({ file, added }: ConfigFilePlan): string {
  const format = formatOf(file);
  return added.reduce((text, setting) => format.add(text, setting, "\n"), "").trim();
}

function formatOf(file: string) {
  return /\.toml$/i.test(file) ? TOML : JSONC;
}

function readConfig(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return "";
    throw new HspError(`${file} cannot be read: ${messageOf(error)}. Nothing was written.`);
  }
}

function holds(config: unknown, { at, isOurs }: HostSetting): boolean {
  const found = at.reduce((parent, key, depth) => {
    if (parent === undefined) return undefined;
    if (isMap(parent)) return parent[key];
    throw new Error(`${at.slice(0, depth).join(".") || "its content"} is not an object`);
  }, config);
  if (!isOurs || found === undefined) return found !== undefined;
  if (Array.isArray(found)) return found.some(isOurs);
  throw new Error(`${at.join(".")} is not a list`);
}

const JSONC = {
  read(text: string): unknown {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (first)
      throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`);
    return value;
  },
  add(text: string, { at, value, isOurs }: HostSetting, eol: string): string {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { eol, insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    const start = JSONC.read(text) === undefined ? `${text}${text && eol}{}${eol}` : text;
    return applyEdits(start, modify(start, isOurs ? [...at, -1] : at, value, { formattingOptions }));
  },
};

const TOML = {
  read: (text: string): unknown => parseToml(text),
  add(text: string, { at, value }: HostSetting, eol: string): string {
    const table = stringifyToml(at.reduceRight((inner, key) => ({ [key]: inner }), value) as object).trim();
    return `${text}${text && (text.endsWith("\n") ? eol : eol + eol)}${table.replaceAll("\n", eol)}${eol}`;
  },
};
