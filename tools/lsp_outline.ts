import {
  type Context,
  caveatOf,
  comparePlaces,
  counted,
  type Declared,
  defineTool,
  isCode,
  isNamed,
  type Place,
  qualifiedName,
} from "../core/api/index.ts";
import { inFiles, none, paged, underFile } from "./shared/rows.ts";
import { reportSkipped, selectSources } from "./shared/selection.ts";
import { listUnused } from "./unused/list-unused.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "The declarations in files or a folder; with query, those in the workspace whose name contains it; with unused, those that nothing uses. Example: file_path=shop/cart.py",
  when: "what a file or folder declares, a symbol by part of its name, or dead code",
  effect: "read",
  needs: ["textDocument/documentSymbol"],
  input: {
    type: "object",
    properties: {
      file_path: { type: "string", description: "Files or folders, comma-separated" },
      pattern: { type: "string", description: "Glob" },
      query: { type: "string", description: "Part of a name", maxLength: 500 },
      unused: { type: "boolean" },
      limit: { type: "integer", minimum: 1, default: 200 },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ file_path, pattern, query, unused, limit, offset = 0 }, ctx) {
    ctx.headline("textDocument/documentSymbol");
    const text = query?.trim();
    if (unused && text) throw ctx.error("unused takes file_path or pattern, and no query.", "usage");
    if (unused) return listUnused(ctx, file_path, pattern, { limit, offset });
    if (!file_path && !pattern && !text)
      throw ctx.error("Give file_path or pattern for an outline, or query to search for symbols.", "usage");
    const files = file_path || pattern ? await selectSources(ctx, file_path, pattern) : undefined;
    const { entries, spelled } = text ? await search(ctx, text, files) : { entries: await outline(ctx, files ?? []) };
    if (spelled)
      return `The outlines list no name with ${text}, but code spells ${ctx.symbols.nameAt(spelled)} at ${ctx.where(spelled)}. Outlines leave out locals, imports and some fields and unpacked variables; lsp_grep finds those.`;
    if (entries.length === 0) return none(ctx, "symbols", text ?? [file_path, pattern].filter(Boolean).join(" "));
    const rows = paged(entries, { limit, limitName: "limit", offset, noun: "symbols" }, (entry, previous) => {
      const handle = ctx.rows.handle(entry, { declares: qualifiedName(entry) });
      const kind = ctx.rows.kind(entry.kind, entry);
      if (text) return [`${handle} ${ctx.where(entry)} ${kind} ${qualifiedName(entry)} — ${ctx.excerpt(entry)}`];
      const own = entry.scope.slice(entry.parent ? entry.parent.scope.length + 1 : 0);
      const label = entry.kind === "object" ? "block" : kind;
      return underFile(
        ctx,
        entry,
        previous,
        `${"  ".repeat(depthOf(entry))}${handle} L${entry.line + 1} ${label} ${[...own, entry.name].join("::")} — ${ctx.excerpt(entry)}`,
      );
    });
    return [`${counted(entries.length, "symbol")} in ${inFiles(entries)}`, ...rows].join("\n");
  },
});

async function outline(ctx: Context, files: string[]): Promise<Declared[]> {
  const answers = [...(await ctx.symbols.outlines(files, true))];
  const failures = answers.flatMap(([path, answer]) =>
    answer.state === "failed" ? { path, error: answer.error, cause: caveatOf(answer.error) } : [],
  );
  if (failures[0] && failures.length === answers.length) throw failures[0].error;
  reportSkipped(ctx, failures, "not outlined");
  const order = new Map(files.map((file, index) => [file, index]));
  const sorted = answers.sort(([a], [b]) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  return worthListing(
    ctx,
    sorted.flatMap(([, answer]) => (answer.state === "answered" ? answer.value : [])),
  );
}

/** The servers' own symbol search is cut silently and knows only loaded projects, so a text search picks the files. */
async function search(
  ctx: Context,
  text: string,
  within: string[] | undefined,
): Promise<{ entries: Declared[]; spelled?: Place }> {
  const parts = text.toLowerCase().split(/\.|::/);
  const part = parts.at(-1) ?? "";
  if (!part || /[\n\r\0]/.test(part))
    throw ctx.error("query must be a name or part of one, such as total or Cart.tot.", "usage");
  const holds = (file: string) => ctx.source(file).text.toLowerCase().includes(part);
  const files =
    within?.filter(holds) ??
    (await ctx.search.files([part], { loose: true })).filter((file) => !file.ignored).map((file) => file.path);
  const matches = (await ctx.symbols.declaredIn(files, part, within !== undefined)).filter(
    (entry) =>
      entry.kind !== "object" &&
      entry.name.toLowerCase().includes(part) &&
      qualifiedName(entry).toLowerCase().includes(parts.join("::")),
  );
  const rank = ({ name }: Declared) =>
    name === text ? 0 : name.toLowerCase() === part ? 1 : name.toLowerCase().startsWith(part) ? 2 : 3;
  const entries = (await worthListing(ctx, matches)).sort((a, b) => rank(a) - rank(b) || comparePlaces(a, b));
  return { entries, spelled: entries.length > 0 ? undefined : await firstInCode(ctx, files, part) };
}

/** The first name in code that holds the part. */
async function firstInCode(ctx: Context, files: string[], part: string): Promise<Place | undefined> {
  for (const file of files) {
    const names = [...new Set(ctx.search.words(file).inText(ctx.source(file).text))];
    const hits = names
      .filter((name) => name.toLowerCase().includes(part))
      .flatMap((name) => ctx.search.inFile(file, name));
    const found = (await ctx.syntax.withRoles(hits)).find(isCode);
    if (found) return found;
  }
  return undefined;
}

/** Leaves out locals, callbacks and imports, which some servers list too. */
async function worthListing(ctx: Context, entries: Declared[]): Promise<Declared[]> {
  const isData = (entry: Declared) => ctx.files.route(entry.path)?.kind === "data";
  const named = entries.filter(
    (entry) => isData(entry) || (!entry.local && (isNamed(entry) || entry.kind === "object")),
  );
  const imports = (
    await ctx.syntax.withRoles(named.filter((entry) => entry.kind === "variable" && !entry.parent))
  ).filter(({ role }) => role === "import");
  return named.filter((entry) => !imports.some((other) => comparePlaces(entry, other) === 0));
}

function depthOf({ parent }: Declared): number {
  return parent ? 1 + depthOf(parent) : 0;
}
