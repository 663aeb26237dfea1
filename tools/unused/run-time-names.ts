import { type Context, contains, type Place } from "../../core/api/index.ts";

/** The fixed start of a name that is put together at run time, as in `"visit_" + kind` or `on${event}`. */
export const NAME_START = /["'`]([\p{L}_][\p{L}\p{N}_]+)(?:["']\s*\+|\$?\{|%s)/gu;

/** The starts of a name that end where one of its words does. */
export function startsOf(name: string): string[] {
  return [...name.matchAll(/(?<=[^_]_)|(?<=\p{Ll})(?=\p{Lu})/gu)].map(({ index }) => name.slice(0, index));
}

/** The strings in the code around a file that may be the start of this name. */
export async function composingPlaces(ctx: Context, file: string, name: string): Promise<Place[]> {
  const starts = startsOf(name);
  return (await relatedFiles(ctx, file, starts)).flatMap((path) => {
    const source = ctx.source(path);
    const found = [...source.text.matchAll(NAME_START)].filter(([, start = ""]) => starts.includes(start));
    return found.map(({ index }) => ({ path, ...source.positionAt(index + 1) }));
  });
}

/** The places where a module is passed on or indexed, so that any of its names may be read. */
export async function placesUsingWhole(ctx: Context, module: string): Promise<Place[]> {
  const files = await relatedFiles(ctx, module, ctx.impact.moduleNames(module));
  return (await Promise.all(files.map((file) => wholeUses(ctx, file, module)))).flat();
}

/** Where one file spells its variable for a module with no member after it. */
export async function wholeUses(ctx: Context, file: string, module: string): Promise<Place[]> {
  const matches = (await ctx.syntax.captures(file, "unused")) ?? [];
  const source = ctx.source(file);
  const bare = matches.flatMap(({ alias, module: specifier }) =>
    alias && specifier && namesModule(ctx, specifier.text, module)
      ? ctx.search.inFile(file, alias.text).filter((hit) => {
          const text = source.line(hit.line);
          const [before, after] = [text.slice(0, hit.character), text.slice(hit.character + alias.text.length)];
          // A string right after it names one member, and is judged as that name's spelling.
          return (
            !contains(alias.range, hit) &&
            !/^(\??\.|\s*=[^=]|(,\s*|\[)["']\w+["'][,)\]])/.test(after) &&
            !/(?<!\.)\.$/.test(before)
          );
        })
      : [],
  );
  const names = (await ctx.syntax.withRoles(bare)).filter(({ role }) => role === "name");
  const answers = await ctx.definitions(names);
  // An inner scope may have a variable of the same name.
  const isLocal = (found: Place) => found.path === file && !matches.some(({ alias }) => alias?.line === found.line);
  return names.filter((_, index) => {
    const answer = answers[index];
    return answer?.state !== "answered" || answer.value.length === 0 || !answer.value.every(isLocal);
  });
}

/** Modules are matched by name, which errs toward yes. */
export function namesModule(ctx: Context, specifier: string, file: string): boolean {
  return ctx.impact.moduleNames(file).some((name) => specifier.split(/[^\p{L}\p{N}_$-]+/u).includes(name));
}

async function relatedFiles(ctx: Context, near: string, words: string[]): Promise<string[]> {
  const route = ctx.files.route(near);
  const found = await ctx.search.files(words, {
    near,
    inRoute: (other) => !route || ctx.files.areRelated(route, other),
  });
  return found.flatMap(({ path, ignored }) => (ignored ? [] : path));
}
