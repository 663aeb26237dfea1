import type { DocumentSymbol, SymbolInformation } from "vscode-languageserver-protocol";
import type { Context } from "../api/context.ts";
import { type Answer, about } from "../model/query.ts";
import { type Declared, isCallable, isType } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { askAll, syntaxAnswerer } from "./requests.ts";

const METHOD = "textDocument/documentSymbol";

/** A file's declarations in source order, parents before their children. Throws when no server can say. */
export async function outlineOf(call: ToolCall, file: string): Promise<Declared[]> {
  const answer = (await outlinesOf(call, [file], true)).get(file);
  if (answer?.state !== "answered") throw answer?.error;
  return answer.value;
}

/** The outline, or nothing declared if there is none to be had. For labels, which are never the answer itself. */
export async function outlineIfAny(call: ToolCall, file: string): Promise<Declared[]> {
  const answer = call.readable(file) && (await outlinesOf(call, [file])).get(file);
  return answer?.state === "answered" ? answer.value : [];
}

/**
 * An outline can depend on other files, as on a header's macros, so each call asks whether it has changed. With
 * `verify`, the empty ones are held against their syntax trees.
 */
export async function outlinesOf(
  call: ToolCall,
  files: string[],
  verify = false,
): Promise<Map<string, Answer<Declared[]>>> {
  const known = call.once("outlines", () => new Map<string, Promise<Answer<Declared[]>>>());
  const unknown = [...new Set(files)].filter((file) => !known.has(file));
  type Kept = Answer<Declared[]> & { state: "answered" };
  const earlier = unknown.map((file) => call.readable(file) && call.derived<Kept>(file).get(METHOD));
  const answers = askAll<DocumentSymbol[] | SymbolInformation[] | null>(
    call,
    METHOD,
    unknown.map((file, index) => ({ ...about(file), known: earlier[index]?.tag })),
  );
  for (const [index, file] of unknown.entries()) {
    const read = async (answer: Answer<DocumentSymbol[] | SymbolInformation[] | null>) => {
      if (answer.state !== "answered") return answer;
      if (answer.tag && answer.tag === earlier[index]?.tag) return earlier[index];
      // The answer already says that the file is in no loaded project. What it declares can still be named.
      const isUnloaded = !answer.value?.length && call.routeOf(file).servers[answer.server]?.unloaded;
      const symbols = (isUnloaded ? await syntaxOutline(call, file) : answer.value) ?? [];
      const outline = { ...answer, value: await declaredIn(call, file, symbols) };
      if (answer.value?.length) call.derived<Kept>(file).set(METHOD, outline);
      return outline;
    };
    known.set(
      file,
      answers.then((all) => read(all[index] as (typeof all)[number])),
    );
  }
  const all = await Promise.all(
    files.map(async (file) => [file, await known.get(file)] as [string, Answer<Declared[]>]),
  );
  for (const file of verify ? files : []) await holdAgainstSyntax(call, file);
  return new Map(all);
}

/**
 * A server that has not loaded a file lists nothing in it, although every server lists functions and types. If the
 * outline is empty, or lacks `name`, and the syntax tree has such a declaration, the answer is incomplete.
 */
export async function holdAgainstSyntax(call: ToolCall, file: string, name?: string): Promise<void> {
  const answer = (await outlinesOf(call, [file])).get(file);
  const isWanted = (one: Declared) => name === undefined || one.name === name;
  if (answer?.state !== "answered" || answer.value.some(isWanted)) return;
  const missed = (await outlineBySyntax(call, file)).find((one) => isWanted(one) && (isCallable(one) || isType(one)));
  if (!missed) return;
  const message = `${answer.server} does not list ${missed.name}, which ${call.display(file)}:L${missed.line + 1} declares; check that this code is part of a build that loads, as with \`hsp doctor\``;
  call.incomplete({ kind: "message", message });
}

export async function syntaxOutline(call: ToolCall, file: string, text?: string) {
  return (await (await syntaxAnswerer(call))?.answer(METHOD, about(file, { text }))) as DocumentSymbol[] | undefined;
}

/** Empty if the file's route cannot say. */
export async function outlineBySyntax(call: ToolCall, file: string): Promise<Declared[]> {
  return declaredIn(call, file, (await syntaxOutline(call, file)) ?? []);
}

/** How servers label declarations differs by language, so routes/outlines.ts reads them. */
async function declaredIn(
  call: ToolCall,
  file: string,
  symbols: DocumentSymbol[] | SymbolInformation[],
): Promise<Declared[]> {
  type Module = { read(ctx: Context, file: string, outline: typeof symbols): Declared[] };
  return ((await call.once("outline reader", () => call.table.loadModule("outlines"))) as Module).read(
    call.context,
    file,
    symbols,
  );
}
