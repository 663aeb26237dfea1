import { diffLines } from "diff";
import { type Context, type Finding, remember, type TextChange } from "../../../core/api/index.ts";

/**
 * For errors whose earlier state no server can show, such as a compiler's on the first edit. An error counts as new
 * only if it points at what the changes did: it is in text that they added, or about a name whose line they altered.
 */
export function blameOf(ctx: Context, changes: TextChange[]) {
  const traces = new Map<TextChange, Trace>();
  const trace = (change: TextChange) => remember(traces, change, () => traceOf(ctx, change));
  const about = (file: string, { range, message }: Finding, names: (change: TextChange) => string[]) => {
    const line = ctx.files.readable(file)?.line(range.start.line) ?? "";
    const quoted = message.match(/(['"`])[^'"`]+\1/g) ?? [];
    // Some compilers mark the arguments of a call, or its bracket, and not the name.
    const callee = line.slice(0, range.start.character + 1).match(/\w+(?=\s*\()/g) ?? [];
    const marked = line.slice(
      range.start.character,
      range.end.line > range.start.line ? undefined : range.end.character,
    );
    const words = ctx.search.words(file).inText([marked, ...quoted, ...callee].join(" "));
    return changes.some((change) => names(change).some((name) => words.includes(name)));
  };
  return {
    /** Some servers do not let other files import a text that has no file, so a trial cannot bring a deleted one back. */
    byDeletion: (file: string, error: Finding) =>
      about(file, error, (change) => (change.after === undefined ? ctx.impact.moduleNames(change.path) : [])),
    byAny: (file: string, error: Finding) =>
      changes.some((change) => change.path === file && trace(change).added.has(error.range.start.line)) ||
      about(file, error, (change) => trace(change).altered),
  };
}

interface Trace {
  /** The lines that are new, other than by their spacing. */
  added: Set<number>;
  /** The words of the lines that are gone. */
  altered: string[];
}

function traceOf(ctx: Context, { path, before, after }: TextChange): Trace {
  const parts = diffLines(before ?? "", after ?? "", { ignoreWhitespace: true, maxEditLength: 2000 }) ?? [];
  const gone = parts.flatMap(({ removed, value }) => (removed ? value.split("\n").map((line) => line.trim()) : []));
  const added = new Set<number>();
  let line = 0;
  for (const { added: isNew, value } of parts.filter(({ removed }) => !removed)) {
    for (const text of value.replace(/\n$/, "").split("\n")) {
      if (isNew && !gone.includes(text.trim())) added.add(line);
      line++;
    }
  }
  return { added, altered: ctx.search.words(path).inText(gone.join(" ")) };
}
