import { type Context, groupBy, type ImportGraph, remember, type Source } from "../../core/api/index.ts";
import { declaredIn, type ModuleName, originsOf } from "../shared/bindings.ts";

/** A top-level declaration and how many other files use it. With no name it is a file whose route has no `declares`. */
export interface Ranked extends ModuleName {
  users: number;
  tests: number;
}

const members = new WeakMap<Source, Map<string, Set<string>>>();

/** The declarations of these files, most used first. A use counts for the declaration, whatever re-exports lie between. */
export function ranked(ctx: Context, graph: ImportGraph, files: string[], testCode: Set<string>): Ranked[] {
  const all = new Map<string, Ranked>();
  for (const path of files)
    for (const name of ctx.files.route(path)?.conventions?.declares ? declaredIn(ctx, path).keys() : [""])
      all.set(`${name} ${path}`, { path, name, users: 0, tests: 0 });
  const symbols = [...all.values()];
  for (const one of symbols) {
    const [{ text }, start = 0] = [ctx.source(one.path), declaredIn(ctx, one.path).get(one.name)];
    const word = ctx.files.route(one.path)?.conventions?.defaultExport;
    if (word && text.slice(start, text.indexOf(one.name, start)).includes(` ${word} `))
      all.set(`${word} ${one.path}`, one);
  }
  const namesakes = groupBy(symbols, ({ name }) => name);
  const origins = new Map<string, Ranked | null>();
  const find = (path: string, name: string) =>
    all.get(`${name} ${path}`) ??
    remember(origins, `${name} ${path}`, () => {
      const found = originsOf(graph, { path, name }).map(
        (one) => all.get(`${one.name} ${one.path}`) ?? all.get(` ${one.path}`),
      );
      return found.find(Boolean) ?? null;
    });
  for (const file of graph.files) {
    const used = graph.importsOf(file).flatMap(({ to, kind, names = [] }) =>
      names.flatMap(({ name, local, isExported }) => {
        // A word that several files declare shows nothing of which one is meant.
        if (isExported || local === "*" || (kind === "guess" && (namesakes.get(name)?.length ?? 0) > 1)) return [];
        if (name === "*") return [...(membersIn(ctx.source(file)).get(local) ?? [])].map((member) => find(to, member));
        // A default export is mostly imported under the name that it was declared with.
        return find(to, name) ?? all.get(`${local} ${to}`);
      }),
    );
    for (const one of new Set(used)) if (one && one.path !== file) one[testCode.has(file) ? "tests" : "users"]++;
  }
  // A library's tests show which of its names matter, where its own code uses few of them.
  const score = ({ users, tests }: Ranked) => users + tests / 4;
  return symbols.sort((a, b) => score(b) - score(a));
}

/** For each name that begins a dotted chain, the names that follow it. */
function membersIn(source: Source): Map<string, Set<string>> {
  return remember(members, source, () => {
    const found = new Map<string, Set<string>>();
    for (const chain of new Set(source.text.match(/(?<![\w$])[A-Za-z_$][\w$]*(?:\.[\w$]+)+/g))) {
      const [head = "", ...rest] = chain.split(".");
      for (const name of rest) remember(found, head, () => new Set()).add(name);
    }
    return found;
  });
}
