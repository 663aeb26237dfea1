import { resolve } from "node:path";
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
import { isCodeFile } from "./edits/planned.ts";
import { mapOf } from "./map/map.ts";
import { declaredIn } from "./shared/bindings.ts";
import { inFiles, none, paged, underFile } from "./shared/rows.ts";
import { reportSkipped, selectSources } from "./shared/selection.ts";
import { listUnused } from "./unused/list-unused.ts";

const LIMIT = 200;

export default defineTool({
  apiVersion: 1,
  description:
    "With no arguments, a map of the repository. Else the declarations in files or a folder; with query, those whose name contains it; with unused, those that nothing uses.",
  when: "with no arguments, a map of the repository, in place of ls; what a file declares; a symbol by part of its name; dead code",
  effect: "read",
  needs: ["textDocument/documentSymbol"],
  input: {
    type: "object",
    properties: {
      file_path: { type: "string", description: "Files or folders, comma-separated" },
      pattern: { type: "string", description: "File globs" },
      query: { type: "string", description: "Part of a name", maxLength: 500 },
      unused: { type: "boolean" },
      limit: { type: "integer", minimum: 1, default: LIMIT },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ file_path, pattern, query, unused, limit, offset: given }, ctx) {
    ctx.headline("textDocument/documentSymbol");
    const [text, offset] = [query?.trim(), given ?? 0];
    if (unused && text) throw ctx.error("unused takes file_path or pattern, and no query.", "usage");
    if (unused) return listUnused(ctx, file_path, pattern, { limit, offset });
    if (!file_path && !pattern && !text) return mapOf(ctx, ctx.root, "Pass a folder or a file as file_path for more.");
    const folder =
      pattern || text || given !== undefined || limit !== LIMIT ? undefined : await folderNamed(ctx, file_path ?? "");
    const tooLarge = "Its outline is too long for one answer. Name a part of it, or pass offset 0 to page through all.";
    if (folder && (await declaresTooMany(ctx, folder))) return mapOf(ctx, folder, tooLarge);
    const files = file_path || pattern ? await selectSources(ctx, file_path, pattern) : undefined;
    const { entries, spelled } = text ? await search(ctx, text, files) : { entries: await outline(ctx, files ?? []) };
    if (spelled)
      return `The outlines list no name with ${text}, but code spells ${ctx.symbols.nameAt(spelled)} at ${ctx.where(spelled)}. Outlines leave out locals, imports and some fields and unpacked variables; lsp_grep finds those.`;
    if (entries.length === 0) return none(ctx, "symbols", text ?? [file_path, pattern].filter(Boolean).join(" "));
    if (folder && entries.length > limit) return mapOf(ctx, folder, tooLarge);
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

/** Nothing for a file or a list, and for a path that the outline will refuse. */
async function folderNamed(ctx: Context, input: string): Promise<string | undefined> {
  const path = ctx.files
    .roots()
    .map((root) => resolve(root, input))
    .find(ctx.files.isFolder);
  return path && ctx.files.resolve(path);
}

/** Whether its top-level names alone are more than one answer lists, which takes no server to tell. */
async function declaresTooMany(ctx: Context, folder: string): Promise<boolean> {
  let count = 0;
  return (await ctx.files.list(folder)).some((file) => {
    if (isCodeFile(ctx, file) && ctx.files.readable(file) && !ctx.search.isBuildOutput(file))
      count += declaredIn(ctx, file).size;
    return count > LIMIT;
  });
}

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
