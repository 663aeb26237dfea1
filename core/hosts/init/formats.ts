import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { isMap } from "../../model/merge.ts";
import { insertJson, type KeyPath, readJsonText, removeJson, type Vacancies, vacanciesInJson } from "./json-text.ts";

/** Edits to the text of a config file. They change no byte outside the entry, and `remove` takes back `add` exactly. */
export interface ConfigFormat {
  read(text: string): unknown;
  /** A last key of -1 appends to a list. */
  add(text: string, at: KeyPath, value: unknown): string;
  /** What the entry leaves empty goes too, unless it is one of the `vacancies`. */
  remove(text: string, at: KeyPath, vacancies: Vacancies): string;
  vacancies(text: string, at: KeyPath): Vacancies;
}

export function formatOf(file: string): ConfigFormat {
  return /\.toml$/i.test(file)
    ? { read: parse, add: addTable, remove: removeTable, vacancies: (text): Vacancies => (text ? {} : { "[]": "" }) }
    : { read: readJsonText, add: insertJson, remove: removeJson, vacancies: vacanciesInJson };
}

/** A text without a final line end gets none. */
function addTable(text: string, at: KeyPath, value: unknown): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const nested = at.reduceRight((inner, key) => ({ [key]: inner }), value);
  const table = stringify(nested as object)
    .trim()
    .replaceAll("\n", eol);
  return text === "" || text.endsWith("\n") ? `${text}${text && eol}${table}${eol}` : `${text}${eol}${eol}${table}`;
}

/** Takes out the table and those below it. Comments at a table's end stay, since they may be about the next. */
function removeTable(text: string, at: KeyPath): string {
  const isOurs = (section: string) => {
    const keys = /^[ \t]*\[([^\]\n]+)\]/.exec(section)?.[1]?.split(".") ?? [];
    return at.every((key, index) => keys[index]?.trim().replace(/^["']|["']$/g, "") === key);
  };
  const result = text.split(/^(?=[ \t]*\[)/m).reduce((kept, section) => {
    if (!isOurs(section)) return kept + section;
    const lines = section.split(/(?<=\n)/);
    const rest = lines.slice(lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1).join("");
    const gap = rest === "" && !section.endsWith("\n") ? /(\r?\n){1,2}$/ : /(?<=\n)\r?\n$/;
    return kept === "" ? rest.trimStart() : kept.replace(gap, "") + rest;
  }, "");
  if (!isDeepStrictEqual(without(parse(text), at), without(parse(result), at)))
    throw new Error(`${at.join(".")} cannot be told from the text around it`);
  return result;
}

function without(config: unknown, [key = "", ...rest]: KeyPath): unknown {
  if (!isMap(config)) return config;
  const { [key]: inner = {}, ...others } = config;
  return rest.length > 0 ? { ...others, [key]: without(inner, rest) } : others;
}
