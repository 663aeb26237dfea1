import type { DocumentSymbol, SymbolInformation } from "vscode-languageserver-protocol";
import { sharedModule } from "../config/modules.ts";
import { type Answer, about } from "../model/query.ts";
import type { Declared } from "../model/symbols.ts";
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
      const outline = { ...answer, value: (await sharedModule("outlines")).read(call.context, file, symbols) };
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
  for (const file of verify ? files : []) await (await sharedModule("symbols")).holdAgainstSyntax(call.context, file);
  return new Map(all);
}

export async function syntaxOutline(call: ToolCall, file: string, text?: string) {
  return (await (await syntaxAnswerer(call)).answer(METHOD, about(file, { text }))) as DocumentSymbol[] | undefined;
}
