import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { afterMoves, type Move, reversed } from "../model/moves.ts";
import { fromUri } from "../model/paths.ts";
import type { Query } from "../model/query.ts";
import { ODD_BREAKS, Source } from "../model/source.ts";
import { spliced, splicesOf } from "../model/splices.ts";
import { realPath, statOf } from "../os/disk.ts";
import { type Answer, type AskOptions, asFailure, askAll } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** What a server or a route wants changed. Each path is real, and names a file by where it is now. */
export interface Proposal {
  texts: Map<string, TextEdit[]>;
  moves: Move[];
  created: Set<string>;
  deleted: Set<string>;
}

export function emptyProposal(): Proposal {
  return { texts: new Map(), moves: [], created: new Set(), deleted: new Set() };
}

/** Asks a method whose result holds edits. Files whose columns a server might count oddly are then opened, and it is asked again. */
export async function askProposals<T = WorkspaceEdit | null>(
  call: ToolCall,
  method: string,
  queries: Query[],
  options: AskOptions = {},
  editsIn: (value: T) => WorkspaceEdit[] = (value) => (value ? [value] : []),
): Promise<Answer<Proposal>[]> {
  const read = async (answer: Answer<T> | undefined): Promise<Answer<Proposal>> => {
    if (answer?.state !== "answered") throw answer?.error;
    return { ...answer, value: proposalOf(call, editsIn(answer.value)) };
  };
  const answers = await askAll<T>(call, method, queries, options);
  return Promise.all(
    queries.map(async (query, index) => {
      const answer = await read(answers[index]).catch(asFailure);
      const odd = answer.state === "answered" ? oddFiles(call, [...answer.value.texts.keys()], query) : [];
      if (odd.length === 0) return answer;
      const [again] = await askAll<T>(call, method, [{ ...query, open: [...odd, ...(query.open ?? [])] }], options);
      return read(again).catch(asFailure);
    }),
  );
}

/** Reads both of the protocol's formats. Its operations happen in turn, so a later one may name a file by its new path. */
export function proposalOf(call: ToolCall, edits: WorkspaceEdit[]): Proposal {
  const proposal = emptyProposal();
  const { moves, created, deleted } = proposal;
  const current = (uri: string) => afterMoves(reversed(moves), fileOf(uri));
  for (const { changes, documentChanges } of edits) {
    for (const [uri, own] of Object.entries(documentChanges ? {} : (changes ?? {})))
      append(call, proposal, current(uri), own);
    for (const change of documentChanges ?? []) {
      if ("textDocument" in change) append(call, proposal, current(change.textDocument.uri), plain(change.edits));
      else if (change.kind === "rename") moves.push({ from: fileOf(change.oldUri), to: fileOf(change.newUri) });
      else if (change.kind === "create") {
        const file = current(change.uri);
        if (!change.options?.ignoreIfExists || !statOf(file)) created.add(file);
      } else if (!change.options?.ignoreIfNotExists || statOf(current(change.uri))) deleted.add(current(change.uri));
    }
  }
  return proposal;
}

/** Adds edits that count from the same text as those that the proposal has. */
export function addEdits(proposal: Proposal, texts: Iterable<[string, TextEdit[]]>): void {
  for (const [file, edits] of texts) remember(proposal.texts, file, () => []).push(...edits);
}

/** Those of the files that the query leaves closed, and in which servers count columns in different ways. */
export function oddFiles(call: ToolCall, files: string[], { file: own, open = [] }: Query): string[] {
  return files.filter((file) => {
    const source = file === own || open.includes(file) ? undefined : call.readable(file);
    return source && (source.hasBom || source.text.includes("\uFFFD") || source.text.search(ODD_BREAKS) >= 0);
  });
}

/** A second list for a file counts from the text that the first leaves, unless it is the first again under another URI. */
function append(call: ToolCall, { texts, created }: Proposal, file: string, edits: TextEdit[]): void {
  const earlier = texts.get(file);
  if (edits.length === 0 || JSON.stringify(earlier) === JSON.stringify(edits)) return;
  if (!earlier) return void texts.set(file, edits);
  const original = created.has(file) ? new Source(file, "") : call.source(file);
  const apply = (source: Source, own: TextEdit[]) => new Source(file, spliced(source.text, splicesOf(source, own)));
  const range = { start: original.positionAt(0), end: original.positionAt(original.text.length) };
  texts.set(file, [{ range, newText: apply(apply(original, earlier), edits).text }]);
}

function plain(edits: object[]): TextEdit[] {
  if (edits.every((edit) => "newText" in edit)) return edits as TextEdit[];
  throw new HspError("The server sent a snippet, which only an editor can fill in. Make this edit by hand.");
}

function fileOf(uri: string): string {
  const file = fromUri(uri);
  if (file === undefined)
    throw new HspError(`The server wants to edit ${uri}, which is not a file. Nothing was staged.`);
  return realPath(file);
}
