import { existsSync } from "node:fs";
import path from "node:path";
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  type Answer,
  type AskOptions,
  afterMoves,
  asFailure,
  type Context,
  fromUri,
  isFragment,
  type Move,
  ODD_BREAKS,
  type Proposal,
  type Query,
  remember,
  reversed,
  Source,
  uniqueBy,
} from "../../core/api/index.ts";

/** What a server or a route wants changed. Each path is real, and names a file by where it is now. */
export interface ServerEdits {
  texts: Map<string, TextEdit[]>;
  moves: Move[];
  created: Set<string>;
  deleted: Set<string>;
}

export function noEdits(): ServerEdits {
  return { texts: new Map(), moves: [], created: new Set(), deleted: new Set() };
}

/** Asks a method whose result holds edits. Files whose columns a server might count oddly are then opened, and it is asked again. */
export async function askForEdits<T = WorkspaceEdit | null>(
  ctx: Context,
  method: string,
  queries: Query[],
  options: AskOptions = {},
  editsIn: (value: T) => WorkspaceEdit[] = (value) => (value ? [value] : []),
): Promise<Answer<ServerEdits>[]> {
  const read = async (answer: Answer<T> | undefined): Promise<Answer<ServerEdits>> => {
    if (answer?.state !== "answered") throw answer?.error;
    return { ...answer, value: readEdits(ctx, editsIn(answer.value)) };
  };
  const answers = await ctx.askAll<T>(method, queries, options);
  return Promise.all(
    queries.map(async (query, index) => {
      const answer = await read(answers[index]).catch(asFailure);
      const odd = answer.state === "answered" ? oddFiles(ctx, [...answer.value.texts.keys()], query) : [];
      if (odd.length === 0) return answer;
      const [again] = await ctx.askAll<T>(method, [{ ...query, open: [...odd, ...(query.open ?? [])] }], options);
      return read(again).catch(asFailure);
    }),
  );
}

/** Reads both of the protocol's formats. Its operations happen in turn, so a later one may name a file by its new path. */
export function readEdits(ctx: Context, edits: WorkspaceEdit[]): ServerEdits {
  const proposal = noEdits();
  const { moves, created, deleted } = proposal;
  const current = (uri: string) => afterMoves(reversed(moves), fileOf(ctx, uri));
  for (const { changes, documentChanges } of edits) {
    for (const [uri, own] of Object.entries(documentChanges ? {} : (changes ?? {})))
      if (!isFragment(uri)) append(ctx, proposal, current(uri), own);
    for (const change of documentChanges ?? []) {
      if ("textDocument" in change && isFragment(change.textDocument.uri)) continue;
      if ("textDocument" in change) append(ctx, proposal, current(change.textDocument.uri), plain(ctx, change.edits));
      else if (change.kind === "rename")
        moves.push({ from: fileOf(ctx, change.oldUri), to: destinationOf(ctx, change.newUri) });
      else if (change.kind === "create") {
        const file = current(change.uri);
        if (!change.options?.ignoreIfExists || !existsSync(file)) created.add(file);
      } else if (!change.options?.ignoreIfNotExists || existsSync(current(change.uri)))
        deleted.add(current(change.uri));
    }
  }
  return proposal;
}

/** Adds edits that count from the same text as those that the proposal has. */
export function addEdits(proposal: ServerEdits, texts: Iterable<[string, TextEdit[]]>): void {
  for (const [file, edits] of texts) remember(proposal.texts, file, () => []).push(...edits);
}

/** Those of the files that the query leaves closed, and in which servers count columns in different ways. */
export function oddFiles(ctx: Context, files: string[], { file: own, open = [] }: Query): string[] {
  return files.filter((file) => {
    const source = file === own || open.includes(file) ? undefined : ctx.files.readable(file);
    return source && (source.hasBom || source.text.includes("\uFFFD") || source.text.search(ODD_BREAKS) >= 0);
  });
}

/** A second list for a file counts from the text that the first leaves, unless it is the first again under another URI. */
function append(ctx: Context, { texts, created }: ServerEdits, file: string, edits: TextEdit[]): void {
  const earlier = texts.get(file);
  if (edits.length === 0 || JSON.stringify(earlier) === JSON.stringify(edits)) return;
  if (!earlier) return void texts.set(file, edits);
  const original = created.has(file) ? new Source(file, "") : ctx.source(file);
  const apply = (source: Source, own: TextEdit[]) =>
    new Source(
      file,
      TextDocument.applyEdits(
        TextDocument.create(file, "", 0, source.text),
        uniqueBy(own, (edit) => JSON.stringify(edit)),
      ),
    );
  const range = { start: original.positionAt(0), end: original.positionAt(original.text.length) };
  texts.set(file, [{ range, newText: apply(apply(original, earlier), edits).text }]);
}

function plain(ctx: Context, edits: object[]): TextEdit[] {
  if (edits.every((edit) => "newText" in edit)) return edits as TextEdit[];
  throw ctx.error("The server sent a snippet, which only an editor can fill in. Make this edit by hand.");
}

function fileOf(ctx: Context, uri: string): string {
  const file = fromUri(uri);
  if (file === undefined) throw ctx.error(`The server wants to edit ${uri}, which is not a file. Nothing was staged.`);
  return ctx.files.realPath(file);
}

/** Where case is ignored, the real path of a new spelling is the old one. */
function destinationOf(ctx: Context, uri: string): string {
  const given = fromUri(uri) ?? fileOf(ctx, uri);
  return path.join(ctx.files.realPath(path.dirname(given)), path.basename(given));
}

/** The edits in the form that `ctx.edits` takes. */
export function asProposed({ texts, moves, created, deleted }: ServerEdits): Omit<Proposal, "title"> {
  return {
    edits: Object.fromEntries(texts),
    moves,
    creates: Object.fromEntries([...created].map((file) => [file, ""])),
    deletes: [...deleted],
  };
}
