import path from "node:path";
import { diffLines } from "diff";
import { groupBy } from "../model/lists.ts";
import type { Call } from "./call.ts";
import { filesSpelling } from "./hits.ts";
import { isNamed, outlineIfAny } from "./outline.ts";

const MAX_WORDS = 200;

/** A file's text before and after a change; nothing where it did not exist. */
export interface TextChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/**
 * The other files that a change could have broken, likeliest first: those that spell a name which the change removed
 * or whose declaration it touched, then those that spell the changed module's name.
 */
export async function dependentsOf(call: Call, changes: TextChange[]): Promise<string[]> {
  const changed = new Set(changes.map((change) => change.path));
  const found = new Set<string>();
  const byProject = groupBy(changes, ({ path: file }) => `${call.routeOf(file).id} ${call.scopeOf(file).root}`);
  for (const group of byProject.values()) {
    const file = group[0]?.path ?? "";
    const route = call.routeOf(file);
    const names = (await Promise.all(group.map((change) => touchedNames(call, change)))).flat();
    for (const words of [names, group.flatMap((change) => moduleNames(change.path))].map((list) =>
      [...new Set(list)].sort(),
    )) {
      for (let start = 0; start < words.length; start += MAX_WORDS) {
        const options = {
          scopes: [call.scopeOf(file)],
          inRoute: (other: typeof route) => call.workspace.table.areRelated(route, other),
        };
        for (const one of await filesSpelling(call, words.slice(start, start + MAX_WORDS), options))
          if (!one.ignored && !changed.has(one.path)) found.add(one.path);
      }
    }
  }
  return [...found];
}

/** An entry file such as `index.ts` or `__init__.py` is imported by its folder's name. */
function moduleNames(file: string): string[] {
  const stem = path.basename(file).replace(/(?<=.)\..*/, "");
  return /^(index|mod|lib|init|__init__)$/.test(stem) ? [path.basename(path.dirname(file))] : [stem];
}

async function touchedNames(call: Call, { path: file, before = "", after }: TextChange): Promise<string[]> {
  const words = call.wordsOf(file);
  const kept = new Set(words.inText(after ?? ""));
  const parts = diffLines(before, after ?? "", { maxEditLength: 2000 }) ?? [
    { value: before, removed: true, added: false, count: 0 },
    { value: "", added: true, removed: false, count: Number.MAX_SAFE_INTEGER },
  ];
  const removed = parts
    .filter((part) => part.removed)
    .flatMap((part) => words.inText(part.value))
    .filter((word) => !kept.has(word) && !/^\d/.test(word));
  let line = 0;
  const touched = parts.flatMap(({ added, removed: gone, count = 0 }) => {
    const first = line;
    if (!gone) line += count;
    return added || gone ? { first, last: Math.max(first, line - 1) } : [];
  });
  const outline = after === undefined ? [] : await outlineIfAny(call, file);
  const overlapping = outline.filter(
    (entry) =>
      !entry.local &&
      isNamed(entry) &&
      touched.some(({ first, last }) => first <= entry.range.end.line && entry.range.start.line <= last),
  );
  return [...removed, ...overlapping.map((entry) => entry.name)].filter((word) => word.length > 1);
}
