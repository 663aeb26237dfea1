import type { Span, Splice } from "../../../core/api/index.ts";
import { indentAt, lineStart, nextLine, replaced, startsLine, textAt } from "./text.ts";

/** Takes entries out of a comma list and puts others in. Its layout, comments, trailing comma and sorting stay. */
export function editList(
  text: string,
  entries: Span[],
  isRemoved: (entry: Span) => boolean,
  added: string[],
): Splice[] {
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last) return [];
  if (added.length === 0 && entries.every(isRemoved)) {
    const before = text.slice(0, first.start);
    const after = /^\s*,?\s*(?=[\])}])/.exec(text.slice(last.end))?.[0];
    if (after === undefined)
      return [replaced({ start: first.start, end: last.end + Number(text[last.end] === ",") }, "()")];
    if (/[[({]\s*$/.test(before))
      return [replaced({ start: before.trimEnd().length, end: last.end + after.length }, "")];
  }
  const hasOwnLines = entries.every(
    ({ start, end }) => startsLine(text, start) && /^\s*,?\s*($|#|\/[/*])/.test(text.slice(end, nextLine(text, end))),
  );
  const rows = entries.map((entry, index) => ({
    entry,
    code: textAt(text, entry),
    above: text.slice(index > 0 ? nextLine(text, entries[index - 1]?.end ?? 0) : entry.start, entry.start),
    after: hasOwnLines
      ? text.slice(entry.end, nextLine(text, entry.end)).replace(/^\s*,|\r?\n$/g, "")
      : text.slice(entry.end, entries[index + 1]?.start ?? entry.end),
  }));
  const kept = rows.filter(({ entry }) => !isRemoved(entry));
  const indent = indentAt(text, first.start);
  const order = ORDERS.find((key) =>
    rows.every(({ code }, at) => key(rows[at - 1]?.code ?? "") <= key(code) || at === 0),
  );
  for (const code of added) {
    const next = order ? kept.findIndex((row) => order(row.code) > order(code)) : -1;
    kept.splice(next < 0 ? kept.length : next, 0, { entry: first, code, above: indent, after: "" });
  }
  const trailingComma = /^\s*,/.exec(text.slice(last.end))?.[0] ?? "";
  if (hasOwnLines) {
    const lines = kept.map(
      ({ code, above, after }, at) => `${above || indent}${code}${trailingComma || kept[at + 1] ? "," : ""}${after}\n`,
    );
    return [replaced({ start: lineStart(text, first.start), end: nextLine(text, last.end) }, lines.join(""))];
  }
  // A line break after a removed entry goes to the entry before it, so that no line grows.
  const separator = (row: (typeof rows)[number], next: (typeof rows)[number]) =>
    rows
      .filter(({ entry }) => row.entry.start <= entry.start && entry.start < next.entry.start)
      .find(({ after }) => after.includes("\n"))?.after ?? ", ";
  const joined = kept.map((row, at) => {
    const next = kept[at + 1];
    return row.code + (next ? (added.includes(row.code) ? ", " : separator(row, next)) : "");
  });
  // One entry in round brackets is a tuple only with its comma.
  const isLone = kept.length === 1 && !trailingComma && /=\s*\(?\s*$/.test(text.slice(0, first.start));
  return [replaced({ start: first.start, end: last.end }, joined.join("") + (isLone ? "," : ""))];
}

const bare = (code: string) => code.replace(/^type\s+|["']/g, "");
const ORDERS = [bare, (code: string) => bare(code).toLowerCase()];
