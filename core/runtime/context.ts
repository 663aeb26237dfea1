import { Bus } from "../bus/client.ts";
import { diagnosticHandle, symbolHandle } from "../code/anchors.ts";
import { bindAll } from "../code/bindings.ts";
import { declarationsIn } from "../code/find-by-name.ts";
import { locate, pathOf } from "../code/locations.ts";
import { outlineIfAny, outlineOf, outlinesOf } from "../code/outline.ts";
import { referencesOf } from "../code/references.ts";
import { describe, excerpt, handleOf, symbolRow, where } from "../code/rows.ts";
import { definitionsOf, isCostly, nameAt, symbolAt, symbolFrom } from "../code/symbols.ts";
import { resolveSpot, resolveSymbol, symbolsOnLine } from "../code/targets.ts";
import { filesSpelling, hitsIn, isBuildOutput, isSearched, noteUnrouted, withRoles } from "../code/text-matches.ts";
import { basesOf, headerWords } from "../code/type-hierarchy.ts";
import { applyStage, discardStage, undoStage } from "../edit/confirm.ts";
import { doubtsOf, stageDrafts } from "../edit/draft.ts";
import { draftFixes } from "../edit/fix.ts";
import { draftMove, resolveMove } from "../edit/move.ts";
import { draftRename } from "../edit/rename.ts";
import { grantRoot, Stages } from "../edit/stages.ts";
import { dependentsOf } from "../impact/dependents.ts";
import { diagnose } from "../impact/diagnostics.ts";
import { type ErrorKind, HspError } from "../model/errors.ts";
import type { Place } from "../model/place.ts";
import { about, ask, at } from "../session/chain-requests.ts";
import { resolveFile, resolvePath, selectFiles } from "../session/file-arguments.ts";
import { uncommittedChanges } from "../session/git.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { warmServers } from "../session/warm-up.ts";

/** What a tool receives. Everything arrives here, since a project's tool cannot import HSP. */
export type Context = ReturnType<typeof createContext>;

/** How a call turned out, besides its text. */
export interface Verdicts {
  /** The LSP method that the first line names. */
  headline?: string;
  /** The shell's exit status. */
  status: number;
}

export function createContext(call: ToolCall, verdicts: Verdicts, toolNames: () => string[]) {
  const bound =
    <A extends unknown[], R>(action: (call: ToolCall, ...args: A) => R) =>
    (...args: A) =>
      action(call, ...args);
  const { broker } = call.workspace.setup;
  return {
    /** The workspace's real path. */
    root: call.root,
    agent: call.agent,
    signal: call.signal,

    // Targets and files.
    symbol: bound(resolveSymbol),
    spot: bound(resolveSpot),
    path: bound(resolvePath),
    file: bound(resolveFile),
    select: bound(selectFiles),
    source: (file: string) => call.source(file),
    readable: (file: string) => call.readable(file),
    route: (file: string) => call.router.routeOf(file),
    chain: (file: string) => call.chainOf(file),
    words: (file: string) => call.wordsOf(file),
    isLibrary: (file: string) => call.isLibrary(file),
    isBuildOutput: bound(isBuildOutput),
    isSearched: bound(isSearched),
    isCostly: bound(isCostly),

    // Text search.
    filesSpelling: bound(filesSpelling),
    noteUnrouted: bound(noteUnrouted),
    hitsIn: bound(hitsIn),
    withRoles: <P extends Place>(places: P[]) => withRoles(call, places),
    bindAll: bound(bindAll),

    // Requests, each behind the ready and fresh gates, along the file's chain.
    at,
    about,
    ask: <T>(...args: Tail<Parameters<typeof ask>>) => ask<T>(call, ...args),
    locate: bound(locate),
    pathOf: bound(pathOf),

    // Answers built from several requests.
    nameAt: bound(nameAt),
    symbolAt: bound(symbolAt),
    symbolFrom: bound(symbolFrom),
    symbolsOnLine: bound(symbolsOnLine),
    definitions: bound(definitionsOf),
    references: bound(referencesOf),
    outline: bound(outlineOf),
    outlines: bound(outlinesOf),
    outlineIfAny: bound(outlineIfAny),
    declarationsIn: bound(declarationsIn),
    bases: bound(basesOf),
    headerWords: bound(headerWords),
    diagnose: bound(diagnose),
    dependents: bound(dependentsOf),
    uncommittedChanges: bound(uncommittedChanges),

    // Edits. A draft is worked out and tried in memory, a stage keeps it, and only `apply` and `undo` write.
    edits: {
      rename: bound(draftRename),
      resolveMove: bound(resolveMove),
      move: bound(draftMove),
      fixes: bound(draftFixes),
      doubts: bound(doubtsOf),
      stage: bound(stageDrafts),
      stages: () => new Stages(call),
      apply: bound(applyStage),
      discard: bound(discardStage),
      undo: bound(undoStage),
      grantRoot: bound(grantRoot),
    },

    // Rows.
    display: (file: string) => call.display(file),
    where: bound(where),
    excerpt: bound(excerpt),
    describe: bound(describe),
    symbolRow: bound(symbolRow),
    handle: bound(symbolHandle),
    handleOf: bound(handleOf),
    diagnosticHandle: bound(diagnosticHandle),

    // The answer's frame.
    /** Names the LSP method whose servers the first line credits. */
    headline: (method: string) => void Object.assign(verdicts, { headline: method }),
    /** Adds an `incomplete:` line. */
    incomplete: (reason: string) => void call.caveats.add(reason),
    isIncomplete: () => call.caveats.size > 0,
    isSyntactic: () => call.isSyntactic,
    note: (text: string) => void call.notes.add(text),
    exitStatus: (status: number) => void Object.assign(verdicts, { status }),
    /** An error to throw. Its message should give the cause and the next step. */
    error: (message: string, kind?: ErrorKind) => new HspError(message, kind),

    // The pool and the agent bus.
    broker,
    bus: () => new Bus(call),
    warm: bound(warmServers),
    registry: () => ({
      tools: toolNames(),
      routes: call.table.routes.map((route) => route.id),
      problems: call.table.problems,
    }),
  };
}

type Tail<T extends unknown[]> = T extends [unknown, ...infer Rest] ? Rest : never;
