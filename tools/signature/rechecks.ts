/** What an edit can break without any error from a server. */
import {
  type Context,
  type Doubt,
  type FileEdit,
  groupBy,
  isCallable,
  type Overlay,
  overlayOf,
  type Place,
  placeKey,
  Source,
  spliced,
} from "../../core/api/index.ts";
import { readCall } from "./calls.ts";
import type { Code, CodeReader } from "./code.ts";
import { type Declaration, isConstructor } from "./declarations.ts";
import type { Family, Use } from "./family.ts";

const DEFINITION = "textDocument/definition";

/** The lists where a new expression would use a name that is not in scope, in dialects that no compiler checks. */
export async function unknownNames(
  ctx: Context,
  lists: { code: Code; list: { start: number; isBare?: boolean } }[],
  expression: string | undefined,
): Promise<Doubt[]> {
  const unchecked = lists.filter(({ code, list }) => code.traits["unchecked-names"] && !list.isBare);
  const [first] = unchecked;
  if (!first || expression === undefined) return [];
  // This reads as an argument, and as a parameter with a default.
  const probe = `_=${expression},`;
  const types = first.code.traits["unchecked-names"]?.split(" ") ?? [];
  const names = await ctx.syntax.parse(
    first.code.parsed.path,
    (root) =>
      root
        .descendantsOfType(types)
        .flatMap((node) => (node?.startIndex ? { name: node.text, at: node.startIndex } : [])),
    `${probe}0`,
  );
  if (names.length === 0) return [];
  const overlay: Record<string, string> = {};
  const asked = [...groupBy(unchecked, ({ code }) => code.source.path)].flatMap(([path, own]) => {
    const starts = own.map(({ list }) => list.start + 1).sort((a, b) => a - b);
    const source = ctx.source(path);
    overlay[path] = spliced(
      source.text,
      starts.map((start) => ({ start, end: start, text: probe })),
    );
    const probed = new Source(path, overlay[path]);
    return starts.flatMap((start, index) =>
      names.map(({ name, at }) => ({
        doubt: {
          path,
          ...source.positionAt(start),
          cause: `it is changed, but ${name} is not declared or imported here`,
        },
        query: ctx.at({ path, ...probed.positionAt(start + index * probe.length + at) }),
      })),
    );
  });
  const answers = await ctx.servers.locateAll(
    DEFINITION,
    asked.map(({ query }) => query),
    { overlay },
  );
  return asked.flatMap(({ doubt }, index) => {
    const answer = answers[index];
    return answer?.state === "answered" && answer.value.length > 0 ? [] : doubt;
  });
}

/** The calls that would choose another overload afterwards. */
export async function otherOverloads(
  ctx: Context,
  changes: FileEdit[],
  { declarations }: Family,
  files: string[],
): Promise<Doubt[]> {
  const [{ name, code } = {}] = declarations;
  const own = new Set(declarations.map(({ at }) => placeKey(at)));
  const isOverloaded = declarations.some(({ code }) =>
    code
      .matches("function")
      .some((match) => match.name && match.name.text === name?.text && !own.has(placeKey(code.placeOf(match.name)))),
  );
  if (!name || code?.traits.constructors !== "named" || !isOverloaded) return [];
  const spellings = (source: Source | undefined): Place[] =>
    source
      ? ctx.search
          .words(source.path)
          .occurrences(source, name.text)
          .map((one) => ({ path: source.path, ...one }))
      : [];
  const before = (file: string) => ctx.files.readable(file);
  const after = (file: string) => changes.find(({ path }) => path === file)?.after ?? before(file);
  const stable = [...new Set(files)].filter((file) => spellings(before(file)).length === spellings(after(file)).length);
  /** For each spelling, which spelling declares it. */
  const meanings = async (textOf: typeof before, options?: { overlay: Overlay }) => {
    const places = stable.flatMap((file) => spellings(textOf(file)));
    const answers = await ctx.servers.locateAll(
      DEFINITION,
      places.map((place) => ctx.at(place)),
      options,
    );
    return answers.map((answer) => {
      const [found] = answer.state === "answered" ? answer.value : [];
      const index = found ? spellings(textOf(found.path)).findIndex((one) => placeKey(one) === placeKey(found)) : -1;
      const was = found && stable.includes(found.path) ? spellings(before(found.path))[index] : undefined;
      return was && own.has(placeKey(was));
    });
  };
  const [was, will] = [await meanings(before), await meanings(after, { overlay: overlayOf(changes) })];
  const places = stable.flatMap((file) =>
    spellings(before(file)).map((place) => ({ ...place, cause: "it would call another overload" })),
  );
  return places.filter((_, index) => was[index] === !will[index] && will[index] !== undefined);
}

/** Code that calls members by names which it puts together, and so may call this one. */
export async function computedCalls(reader: CodeReader, { declarations, uses }: Family): Promise<Doubt[]> {
  const { ctx } = reader;
  const [first] = declarations;
  if (!first || first.code.traits.relatives) return [];
  const isCall = async (use: Use) => {
    const code = use.isType && !use.call ? await reader.file(use.path) : undefined;
    return !use.cause && (!code || readCall(code, reader.wordAt(use)) !== undefined);
  };
  const hasCalls = (await Promise.all(uses.map(isCall))).includes(true);
  const ancestors = (await Promise.all(declarations.map((one) => ancestorsOf(ctx, one)))).flat();
  const driver = ancestors.find(({ path, children }) => ctx.files.isLibrary(path) && children.some(isCallable));
  if (driver && !hasCalls)
    return [{ ...first.at, cause: `no call of it was found, so its base class ${driver.name} may call it` }];
  if (isConstructor(first)) return [];
  const files = new Set([...declarations.map(({ at }) => at), ...ancestors, ...uses].map(({ path }) => path));
  const doubts: Doubt[] = [];
  for (const file of [...files].filter((one) => !ctx.files.isLibrary(one))) {
    const code = await reader.file(file);
    for (const lookup of code?.all("lookup") ?? []) {
      const [, prefix] = /["'`]([\p{L}\p{N}_]+)/u.exec(lookup.text) ?? [];
      const mayMatch = prefix ? first.name.text.startsWith(prefix) : !hasCalls;
      if (code && mayMatch) doubts.push({ ...code.placeOf(lookup), cause: "it may call it by a computed name" });
    }
  }
  return doubts;
}

async function ancestorsOf(ctx: Context, { owner, at }: Declaration) {
  const type = owner && (await ctx.symbols.owner(at));
  return type ? ctx.symbols.ancestors(type) : [];
}
