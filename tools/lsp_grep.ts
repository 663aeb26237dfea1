import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  counted,
  type Declared,
  defineTool,
  type Place,
} from "../core/api/index.ts";
import { bindAll } from "./grep/bindings.ts";
import { inFiles, none, paged, unresolvedRows } from "./shared/rows.ts";

const SAMPLES = 4;

export default defineTool({
  apiVersion: 1,
  description:
    "Text search for an identifier, grouped by the symbol that each hit binds to, across languages. Example: query=total",
  when: "start here with a name; tells namesakes apart and counts each one's uses",
  effect: "read",
  needs: ["textDocument/references"],
  input: {
    type: "object",
    properties: {
      query: { type: "string", description: "One exact identifier", minLength: 1, maxLength: 500 },
      file_path: { type: "string", description: "Only hits in these files or folders" },
      pattern: { type: "string", description: "Only hits in this glob" },
      max_hits: { type: "integer", minimum: 1, maximum: 50000, default: 5000 },
      max_groups: { type: "integer", minimum: 1, default: 30 },
    },
    required: ["query"],
  },
  async run({ query, file_path, pattern, max_hits, max_groups }, ctx) {
    ctx.headline("textDocument/definition");
    const text = query.trim();
    if (/[\s\0()[\]{}|^,;"']|^\*|^\.|\.$|^$/.test(text))
      throw ctx.error(
        `query must be one identifier, such as total or Cart.total; got "${query.slice(0, 80)}". For other text or a regex, use grep.`,
        "usage",
      );
    const filtered = Boolean(file_path || pattern);
    const hits = await hitsOf(ctx, text, file_path, pattern);
    if (hits.length > max_hits)
      ctx.incomplete(
        `only ${max_hits} of ${hits.length} text matches were bound, so there may be more symbols and references; raise max_hits, or give file_path or pattern`,
      );
    const { bindings, unresolved, mentions } = await bindAll(ctx, hits.slice(0, max_hits), max_groups);

    const fits = await Promise.all(bindings.map(({ symbol }) => hasOwner(ctx, symbol, text)));
    const groups = bindings
      .filter((_, index) => fits[index])
      .map(({ symbol, references }) => ({ symbol, places: references.sorted }))
      .sort(
        (a, b) =>
          Number(Boolean(a.symbol.within)) - Number(Boolean(b.symbol.within)) ||
          b.places.length - a.places.length ||
          comparePlaces(a.symbol.at, b.symbol.at),
      );
    // A symbol's count has to cover the matches in other files too.
    if (filtered)
      for (const group of groups.slice(0, max_groups))
        if (!ctx.stopsEarly()) group.places = (await ctx.references(group.symbol)).places;
    const rows = paged(
      groups,
      { limit: max_groups, limitName: "max_groups", noun: "symbols" },
      ({ symbol, places }) => [row(ctx, symbol, places)],
    );
    if (rows.length === 0 && !filtered) await ctx.search.noteUnrouted(ctx.symbols.parseName(text).name);
    const inText =
      mentions.length > 0
        ? [`${counted(mentions.length, "mention")} in comments and strings, in ${inFiles(mentions)}`]
        : [];
    return [
      ...(rows.length > 0 ? rows : [none(ctx, "symbols", query, unresolved)]),
      ...unresolvedRows(ctx, unresolved),
      ...inText,
    ].join("\n");
  },
});

/** Each language reads the query in its own way: `$total` is a name in one, and the variable `total` in another. */
async function hitsOf(
  ctx: Context,
  text: string,
  filePath: string | undefined,
  pattern: string | undefined,
): Promise<Place[]> {
  const { named, found } = await ctx.select(filePath, pattern);
  if ((filePath || pattern) && named.length + found.length === 0)
    throw ctx.error(
      `No file matches ${[filePath, pattern].filter(Boolean).join(" and ")}. Check it, or leave it out.`,
      "usage",
    );
  const conventions = [undefined, ...(await ctx.registry()).routes.map((route) => route.conventions)];
  const names = new Set(conventions.map((one) => ctx.symbols.parseName(text, one).name));
  const selected = new Set(found);
  const spelling = (await ctx.search.files([...names])).map((file) => file.path);
  const files = filePath || pattern ? [...named, ...spelling.filter((file) => selected.has(file))] : spelling;
  return files.flatMap((file) => {
    const { name, sigil } = ctx.symbols.parseName(text, ctx.files.route(file)?.conventions);
    // A match of `Cart:total` as plain text, in a language with no such separator, would bind to `Cart`.
    const hits = ctx.search.inFile(file, name).filter((hit) => ctx.symbols.nameAt(hit) === name);
    return hits.filter(({ line, character }) => ctx.source(file).line(line).endsWith(sigil, character));
  });
}

/** Whether the query's last qualifier, if it has one, names the symbol's type, its module or its file's namespace. */
async function hasOwner(ctx: Context, { scope, at, declaration = at }: CodeSymbol, text: string): Promise<boolean> {
  const owner = ctx.symbols.parseName(text, ctx.files.route(at.path)?.conventions).qualifiers.at(-1);
  if (!owner || scope.length > 0) return !owner || scope.at(-1) === owner;
  const outline = await ctx.symbols.outlineIfAny(declaration.path);
  const isOwner = ({ kind, name, children }: Declared) =>
    kind === "namespace" && name === owner && children.length === 0;
  return declaration.path.includes(owner) || outline.some(isOwner);
}

function row(ctx: Context, symbol: CodeSymbol, places: Place[]): string {
  const home = symbol.declaration?.path;
  const atHome = home && !ctx.files.isLibrary(home) ? places.filter((place) => place.path === home) : [];
  const ordered = [...atHome, ...places.filter((place) => place.path !== home)].slice(0, 50);
  const samples = [...new Set(ordered.map((place) => (place.path === home ? `L${place.line + 1}` : ctx.where(place))))];
  const shown = [...samples.slice(0, SAMPLES), ...(samples.length > SAMPLES ? ["..."] : [])];
  const spread = places.some((place) => place.path !== home) ? ` in ${inFiles(places)}` : "";
  return `${ctx.handleOf(symbol)} ${ctx.rows.describe(symbol)} — refs ${places.length}${spread} — samples ${shown.join(",")}`;
}
