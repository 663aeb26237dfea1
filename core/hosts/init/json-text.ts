import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";

// jsonc-parser's own `modify` formats the lines around an entry anew, and drops the comments beside one that it removes.

export type KeyPath = (string | number)[];

/** By their path as JSON, the objects and lists that were empty before HSP's entries came, with their text. */
export type Vacancies = Record<string, string>;

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

export function readJsonText(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, OPTIONS);
  const [first] = errors;
  if (first)
    throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`);
  return value;
}

/** Adds a last member or item, in the layout of those before it, with the objects and lists that lead to it. */
export function insertJson(text: string, at: KeyPath, value: unknown): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  if (!nodeAt(text, [])) return insertJson(`${text}${/(^|\n)$/.test(text) ? "" : eol}{}${eol}`, at, value);
  const [key, above] = [at.at(-1) ?? "", at.slice(0, -1)];
  const parent = nodeAt(text, above);
  if (!parent) return insertJson(text, above, key === -1 ? [value] : { [key]: value });
  const label = key === -1 ? "" : `${JSON.stringify(key)}: `;
  const close = endOf(parent) - 1;
  // The entry goes after the comments, which belong to what they follow.
  const spot = text.slice(0, close).trimEnd().length;
  const place = spot + (/^[^\r\n]*(?=\r?\n)/.exec(text.slice(spot, close))?.[0].length ?? 0);
  const isBlock = text.slice(spot, close).includes("\n");
  const last = parent.children?.at(-1);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const indent = last && indentAt(text, last.offset) !== outer ? indentAt(text, last.offset) : outer + unit;
  const block = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", eol + indent);
  if (!last) return text.slice(0, place) + block + (isBlock ? "" : eol + outer) + text.slice(isBlock ? place : close);
  const entry = isBlock ? block : ` ${label}${JSON.stringify(value)}`;
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, place)}${entry},${text.slice(place)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), place)}${entry}${text.slice(place)}`;
}

/** Takes out a member or item with its comma, and each object or list that then holds nothing, not even a comment. */
export function removeJson(text: string, at: KeyPath, vacancies: Vacancies): string {
  const value = nodeAt(text, at);
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node) return text;
  if (at.length === 0) return text.slice(0, node.offset) + text.slice(endOf(node)).replace(/^\r?\n/, "");
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const following = commaAfter(text, node);
  const comma = following ?? (previous && commaAfter(text, previous));
  const cut = (from: number, to: number) =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const [before, after] = [cut(0, node.offset), cut(endOf(node), text.length)];
  // The line end before the entry may close a comment, so it stays unless the entry's own takes its place.
  const lead = /^[ \t]*\r?\n/.test(after) ? /(\r?\n)?[ \t]*$/ : / ?$/;
  const lineStart = Math.max(0, before.lastIndexOf("\n") - 1);
  return tidied(
    before.slice(0, lineStart) + before.slice(lineStart).replace(lead, "") + after,
    at.slice(0, -1),
    vacancies,
  );
}

/** The empty objects and lists on the way to a key. A text with no value at all counts as an empty one. */
export function vacanciesInJson(text: string, at: KeyPath): Vacancies {
  if (!nodeAt(text, [])) return { "[]": "" };
  const paths = [[], ...at.map((_, index) => at.slice(0, index + 1))];
  return Object.fromEntries(
    paths.flatMap((path) => {
      const node = nodeAt(text, path);
      return node?.children?.length === 0 ? [[JSON.stringify(path), text.slice(node.offset, endOf(node))]] : [];
    }),
  );
}

function tidied(text: string, at: KeyPath, vacancies: Vacancies): string {
  const node = nodeAt(text, at);
  if (!node || node.children?.length) return text;
  const bare = (part: string) => part.replace(/\s/g, "");
  const [now, earlier] = [bare(text.slice(node.offset, endOf(node))), vacancies[JSON.stringify(at)]];
  if (earlier) return bare(earlier) === now ? text.slice(0, node.offset) + earlier + text.slice(endOf(node)) : text;
  return now.length === 2 ? removeJson(text, at, vacancies) : text;
}

function nodeAt(text: string, at: KeyPath): Node | undefined {
  const root = parseTree(text, [], OPTIONS);
  return root && findNodeAtLocation(root, at);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** A member's own length takes in the space after it. */
function endOf(node: Node): number {
  const { offset, length } = (node.type === "property" && node.children?.[1]) || node;
  return offset + length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}
