import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context } from "../../api/context.ts";
import type { Route } from "../../api/route.ts";
import { diagnosticHandle, symbolHandle } from "../../code/anchors.ts";
import { outlineIfAny, outlinesOf, syntaxOutline } from "../../code/outline.ts";
import { parseName, qualifiersBefore } from "../../code/qualified-names.ts";
import { withRoles } from "../../code/roles.ts";
import { describe, kindLabel } from "../../code/rows.ts";
import { capturesIn, parseFile } from "../../code/syntax.ts";
import { readTarget } from "../../code/targets.ts";
import {
  filesSpelling,
  hitsIn,
  isBuildOutput,
  isMinified,
  isSearched,
  nameAt,
  noteUnrouted,
  search,
} from "../../code/text-matches.ts";
import type { Place } from "../../model/place.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { forCall, forContext } from "./for-call.ts";

type CodeContext = Pick<Context, "symbol" | "symbolAt" | "definitions" | "search" | "syntax" | "symbols" | "rows">;

/** The members of `Context` that read code. What a name means is for routes/symbols.ts to say. */
export function codeContext(call: ToolCall): CodeContext {
  const reader = forContext(call, "symbols");
  return {
    async symbol(args, fits) {
      const target = await readTarget(call, args);
      if (target.file) loadAhead(call, target.name, target.file).catch(() => {});
      return reader((module) => module.symbol)(target, fits);
    },
    symbolAt: reader((module) => module.symbolAt),
    definitions: reader((module) => module.definitions),
    search: {
      files: forCall(call, filesSpelling),
      everywhere: forCall(call, spellingsOf),
      inFile: forCall(call, hitsIn),
      words: (file) => call.wordsOf(file),
      covers: forCall(call, isSearched),
      isBuildOutput: forCall(call, isBuildOutput),
      noteUnrouted: forCall(call, noteUnrouted),
    },
    syntax: {
      parse: (file, read, text) => parseFile(call, file, read, text),
      captures: forCall(call, capturesIn),
      outline: forCall(call, syntaxOutline),
      withRoles: (places) => withRoles(call, places),
    },
    symbols: {
      spot: async (target) => reader((module) => module.spot)(await readTarget(call, target)),
      nameAt: forCall(call, nameAt),
      parseName,
      qualifiersBefore: forCall(call, qualifiersBefore),
      from: reader((module) => module.from),
      onLine: reader((module) => module.onLine),
      outlines: forCall(call, outlinesOf),
      outlineIfAny: forCall(call, outlineIfAny),
      declaredIn: reader((module) => module.declaredIn),
      bases: reader((module) => module.bases),
      baseLists: reader((module) => module.baseLists),
      ancestors: reader((module) => module.ancestors),
      owner: reader((module) => module.owner),
    },
    rows: {
      describe: forCall(call, describe),
      kind: forCall(call, kindLabel),
      handle: forCall(call, symbolHandle),
      diagnosticHandle: forCall(call, diagnosticHandle),
    },
  };
}

/** While the file's server starts, loads what most tools need next: its grammar, and the files that spell the name. */
async function loadAhead(call: ToolCall, text: string, file: string): Promise<void> {
  const own = call.routeOf(file);
  const [batch] = await call.context.servers.batches([file]);
  // A broker that must be started goes first, and the grammar loads meanwhile.
  const grammar = nextTurn().then(() => own.grammar && parseFile(call, file, () => {}, ""));
  const [isRunning] = await Promise.all([batch?.isRunning(), grammar]);
  if (isRunning) return;
  // In a call of its own, what it reads and notes is no part of the answer.
  const inRoute = (other: Route) => call.table.areRelated(own, other);
  await filesSpelling(call.later(), [parseName(text, own.conventions).name], { near: file, inRoute });
}

/** Each place that spells one of the words, in any kind of file that git does not ignore. */
async function spellingsOf(call: ToolCall, words: string[], folder: string): Promise<Place[]> {
  const files = await search(call, [call.router.scopeOf(folder)], words);
  return files.flatMap(({ path, ignored }) =>
    !ignored && call.readable(path) && !isBuildOutput(call, path) && !isMinified(call, path, words)
      ? words.flatMap((word) => hitsIn(call, path, word))
      : [],
  );
}
