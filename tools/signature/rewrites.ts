import type { TextEdit } from "vscode-languageserver-protocol";
import { groupBy, type Source, type Span, type Splice, spliced } from "../../core/api/index.ts";
import { bySize, type Code, holds } from "./code.ts";
import { type Entry, isUnchanged, type List, writeList } from "./lists.ts";

/** New items for a list. They take the old ones' text from `textOf`, which has the changes within them. */
export interface Rewriting {
  code: Code;
  list: List;
  entries(textOf: (span: Span) => string): Entry[];
}

/** A lambda that takes the place of the function as a value. */
export interface Wrapping extends Splice {
  code: Code;
}

/** The edits of lists that may lie within each other. */
export class Rewrites {
  private readonly splices = new Map<string, { source: Source; own: Splice[] }>();

  constructor(rewritings: Rewriting[], wrappings: Wrapping[]) {
    for (const [source, own] of groupBy(wrappings, ({ code }) => code.source))
      this.splices.set(source.path, { source, own: own.sort((a, b) => a.start - b.start) });
    for (const [path, inFile] of groupBy(rewritings, ({ code }) => code.source.path)) {
      let own = this.splices.get(path)?.own ?? [];
      for (const rewriting of inFile.sort((a, b) => bySize(a.list, b.list))) {
        const splice = spliceFor(rewriting, own);
        if (splice)
          own = [...own.filter((inner) => !holds(rewriting.list, inner)), splice].sort((a, b) => a.start - b.start);
        this.splices.set(path, { source: rewriting.code.source, own });
      }
    }
  }

  get edits(): Record<string, TextEdit[]> {
    const changed = [...this.splices].filter(([, { own }]) => own.length > 0);
    return Object.fromEntries(changed.map(([path, { source, own }]) => [path, own.map((one) => editOf(source, one))]));
  }

  /** The edit that a doubt offers. Nothing if it would overlap one that is made anyway. */
  offer(rewriting: Rewriting): TextEdit | undefined {
    const { source } = rewriting.code;
    const splice = spliceFor(rewriting, []);
    const { own = [] } = this.splices.get(source.path) ?? {};
    if (!splice || own.some(({ start, end }) => start < splice.end && splice.start < end)) return undefined;
    return editOf(source, splice);
  }
}

export function changesList({ code, list, entries }: Rewriting): boolean {
  return !isUnchanged(
    code,
    list,
    entries((span) => code.textOf(span)),
  );
}

/** The least replacement that gives the new list, with the changes that are already made inside it. */
function spliceFor(rewriting: Rewriting, made: Splice[]): Splice | undefined {
  if (!changesList(rewriting)) return undefined;
  const { code, list, entries } = rewriting;
  const textOf = (span: Span) =>
    spliced(
      code.textOf(span),
      made.flatMap((one) =>
        holds(span, one) ? { ...one, start: one.start - span.start, end: one.end - span.start } : [],
      ),
    );
  const units = (text: string) => text.match(/\r\n|[\s\S]/gu) ?? [];
  const [old, fresh] = [units(code.textOf(list)), units(writeList(code, list, entries(textOf)))];
  const shortest = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === fresh[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const offsetOf = (count: number) => list.start + old.slice(0, count).join("").length;
  return {
    start: offsetOf(head),
    end: offsetOf(old.length - tail),
    text: fresh.slice(head, fresh.length - tail).join(""),
  };
}

function editOf(source: Source, { start, end, text }: Splice): TextEdit {
  return { range: { start: source.positionAt(start), end: source.positionAt(end) }, newText: text };
}
