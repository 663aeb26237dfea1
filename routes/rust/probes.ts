import type { Node } from "web-tree-sitter";
import type { Context, Place } from "../../core/api/index.ts";
import { fileFacts } from "../shared/file-facts.ts";
import { at, tomlOf } from "../shared/project-files.ts";
import { ancestryOf, manifestOf } from "./conditions.ts";
import type { Snippet } from "./doctests.ts";

/**
 * rust-analyzer binds nothing in inactive code, macro bodies, doctests or strings. So it is shown texts in which those
 * are ordinary code, at the same columns, and asked where each name leads there.
 */
export interface Probe {
  place: Place;
  /** Code that holds the place, to add at the end of a source file. A doctest sees its crate from outside. */
  copy?: Snippet & { host: string; isDoctest: boolean };
}

/** Where each probe's name is declared. A name that a copy declares for itself leads to the probe's own place. */
export async function askProbes(
  ctx: Context,
  probes: Probe[],
  related: string[],
  opensMacros: boolean,
): Promise<Place[][]> {
  if (probes.length === 0) return [];
  const hosts = new Set(probes.map(({ place, copy }) => copy?.host ?? place.path));
  const files = [...new Set([...hosts, ...related])].flatMap((file) => [file, ...ancestryOf(file).parents]);
  const overlay: Record<string, string> = {};
  for (const file of new Set(files.filter((one) => ctx.files.readable(one)))) {
    const { active, expanded } = await rewritesOf(ctx, file);
    const text = opensMacros && hosts.has(file) ? expanded : active;
    if (text !== ctx.source(file).text) overlay[file] = text;
  }
  const queries = probes.map(({ place, copy }, index) => {
    if (!copy) return ctx.at(place);
    const { host, isDoctest, firstLine, lines } = copy;
    const lead = isDoctest
      ? `mod probe${index} { use crate as ${crateName(host)}; fn main() {`
      : `fn probe${index}() {{`;
    const before = `${overlay[host] ?? ctx.source(host).text}\n${lead}\n`;
    overlay[host] = `${before}${lines.join("\n")}\n}}`;
    return ctx.at({
      path: host,
      line: before.split("\n").length - 1 + place.line - firstLine,
      character: place.character,
    });
  });
  const answers = await ctx.servers.locateAll("textDocument/definition", queries, { overlay });
  const isInCopy = ({ path, line }: Place) => hosts.has(path) && line >= ctx.source(path).lineCount;
  return probes.map(({ place }, index) => {
    const answer = answers[index];
    return answer?.state === "answered" ? answer.value.map((found) => (isInCopy(found) ? place : found)) : [];
  });
}

function crateName(file: string): string {
  const manifest = tomlOf(manifestOf(file));
  return String(at(manifest, "lib", "name") ?? at(manifest, "package", "name") ?? "_").replaceAll("-", "_");
}

/** A file with no `cfg` attributes, and the same with each macro turned into a function of its bodies. */
const rewritesOf = fileFacts((root, source) => {
  const characters = source.text.split("");
  const put = (start: number, text: string) => characters.splice(start, text.length, ...text.split(""));
  const blank = (start: number, end: number) => put(start, source.text.slice(start, end).replace(/[^\r\n]/g, " "));
  const brace = ({ startIndex, endIndex }: Pick<Node, "startIndex" | "endIndex">) => {
    put(startIndex, "{");
    put(endIndex - 1, "}");
  };
  for (const attribute of root.descendantsOfType(["attribute_item", "inner_attribute_item"]))
    if (/^#!?\[cfg\(/.test(attribute.text)) blank(attribute.startIndex, attribute.endIndex);
  const active = characters.join("");
  for (const macro of root.descendantsOfType("macro_definition")) {
    blank(macro.startIndex, macro.endIndex);
    // In a function it stays a block, since it may use the variables there.
    if (macro.parent?.type !== "block") put(macro.startIndex, "fn _m()");
    brace({ startIndex: macro.childForFieldName("name")?.startIndex ?? macro.startIndex, endIndex: macro.endIndex });
    for (const body of macro.namedChildren.flatMap((rule) => rule.childForFieldName("right") ?? [])) {
      put(body.startIndex, body.text.replaceAll("$crate", " crate").replace(/\$(?=\w)/g, "_"));
      brace(body);
      for (const { startIndex, endIndex, text } of body.descendantsOfType("token_repetition")) {
        blank(startIndex, startIndex + text.indexOf("(") + 1);
        blank(startIndex + text.lastIndexOf(")"), endIndex);
      }
    }
  }
  return { active, expanded: characters.join("") };
});
