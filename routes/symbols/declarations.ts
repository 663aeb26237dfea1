import type { SymbolInformation } from "vscode-languageserver-protocol";
import {
  type Context,
  caveatOf,
  type Declared,
  HspError,
  isCallable,
  isText,
  isType,
  type Place,
  skippedFiles,
} from "../../core/api/index.ts";
import outlines from "../outlines.ts";

const MAX_OUTLINED_FILES = 3000;

/** The outlines' entries in files that hold a text in any case. Files that were not `named` may be passed over. */
export async function declarationsIn(ctx: Context, files: string[], text: string, named: boolean): Promise<Declared[]> {
  const hitsOf = (file: string) =>
    [...new Set(ctx.search.words(file).inText(ctx.source(file).text))]
      .filter((word) => word.toLowerCase().includes(text.toLowerCase()))
      .flatMap((word) => ctx.search.inFile(file, word));
  return outlineEntries(ctx, named ? files : await worthAsking(ctx, files, hitsOf), text, named);
}

/** Leaves out the files of each project whose server is not running, if all their hits are in comments and strings. */
export async function worthAsking(ctx: Context, files: string[], hitsOf: (file: string) => Place[]): Promise<string[]> {
  const kept = (await ctx.servers.batches(files)).map(async ({ files: own, isRunning }) => {
    if (await isRunning()) return own;
    // A grammar that does not load is reported by the request that follows, and must not end the search here.
    const isProse = (file: string) =>
      ctx.syntax.withRoles(hitsOf(file)).then(
        (hits) => hits.every(isText),
        () => false,
      );
    for (const file of own) if (!(await isProse(file))) return own;
    return [];
  });
  return (await Promise.all(kept)).flat();
}

/** Files with no working server make the answer incomplete. */
export async function outlineEntries(ctx: Context, files: string[], text: string, named: boolean): Promise<Declared[]> {
  const narrowed = named ? files : await narrowByIndex(ctx, files, text);
  if (narrowed.length > MAX_OUTLINED_FILES)
    throw new HspError(
      `${narrowed.length} files spell ${text}, past the limit of ${MAX_OUTLINED_FILES} for a search by name. Give file_path, or a longer name.`,
      "usage",
    );
  const answers = [...(await ctx.symbols.outlines(narrowed))];
  const failures = answers.flatMap(([file, answer]) =>
    answer.state === "failed" ? { file, error: answer.error } : [],
  );
  if (failures[0] && failures.length === answers.length && failures[0].error.kind !== "unsupported")
    throw failures[0].error;
  const unread = failures
    .filter(({ error }) => error.kind !== "unsupported")
    .map(({ file, error }) => ({ file: ctx.display(file), cause: caveatOf(error) }));
  for (const caveat of skippedFiles(unread, `with ${text} could not be read`)) ctx.incomplete(caveat);
  const entries = answers.flatMap(([, answer]) => (answer.state === "answered" ? answer.value : []));
  // Verifying compiles a query, which a language whose server has found the name is spared.
  const found = entries.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  const routes = new Set(found.map(({ path }) => ctx.files.route(path)));
  for (const file of narrowed) if (!routes.has(ctx.files.route(file))) await holdAgainstSyntax(ctx, file);
  return entries;
}

/** Where opening files is slow, the server's index says which of them are worth it. */
async function narrowByIndex(ctx: Context, files: string[], text: string): Promise<string[]> {
  const kept = (await ctx.servers.batches(files)).map(async ({ files: own }) => {
    const [file] = own;
    if (!file || own.length < 8 || !(await ctx.servers.isCostly(file))) return own;
    const [answer] = await ctx.askAll<SymbolInformation[] | null>("workspace/symbol", [
      { file, params: { query: text } },
    ]);
    const listed = answer?.state === "answered" ? (answer.value ?? []) : [];
    const matches = listed.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
    const indexed = new Set(matches.map(({ location }) => ctx.servers.pathOf(location.uri, file)));
    return own.some((one) => indexed.has(one)) ? own.filter((one) => indexed.has(one)) : own;
  });
  return (await Promise.all(kept)).flat();
}

/**
 * A server that has not loaded a file lists nothing in it, although every server lists functions and types. If the
 * outline is empty, or lacks `name`, and the syntax tree has such a declaration, the answer is incomplete.
 */
export async function holdAgainstSyntax(ctx: Context, file: string, name?: string): Promise<void> {
  const answer = (await ctx.symbols.outlines([file])).get(file);
  const isWanted = (one: Declared) => name === undefined || one.name === name;
  if (answer?.state !== "answered" || answer.value.some(isWanted)) return;
  const missed = (await outlineBySyntax(ctx, file)).find((one) => isWanted(one) && (isCallable(one) || isType(one)));
  if (!missed) return;
  const message = `${answer.server} does not list ${missed.name}, which ${ctx.display(file)}:L${missed.line + 1} declares; check that this code is part of a build that loads, as with \`hsp doctor\``;
  ctx.incomplete(message);
}

/** Empty if the file's route cannot say. */
export async function outlineBySyntax(ctx: Context, file: string): Promise<Declared[]> {
  return outlines.read(ctx, file, (await ctx.syntax.outline(file)) ?? []);
}
