import type { Context } from "../../api/context.ts";
import { diagnosticHandle, symbolHandle } from "../../code/anchors.ts";
import { declarationsIn } from "../../code/find-by-name.ts";
import { outlineIfAny, outlinesOf, syntaxOutline } from "../../code/outline.ts";
import { parseName, qualifiersBefore } from "../../code/qualified-names.ts";
import { withRoles } from "../../code/roles.ts";
import { describe, kindLabel } from "../../code/rows.ts";
import { nameAt, symbolFrom } from "../../code/symbols.ts";
import { capturesIn, parseFile } from "../../code/syntax.ts";
import { resolveSpot, symbolsOnLine } from "../../code/targets.ts";
import {
  filesSpelling,
  hitsIn,
  isBuildOutput,
  isMinified,
  isSearched,
  noteUnrouted,
  search,
} from "../../code/text-matches.ts";
import { ancestorsOf, baseListsIn, basesOf, ownerOf } from "../../code/type-hierarchy.ts";
import type { Place } from "../../model/place.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { forCall } from "./for-call.ts";

/** The groups of `Context` that this layer implements. */
export function codeContext(call: ToolCall): Pick<Context, "search" | "syntax" | "symbols" | "rows"> {
  return {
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
      spot: forCall(call, resolveSpot),
      nameAt: forCall(call, nameAt),
      parseName,
      qualifiersBefore: forCall(call, qualifiersBefore),
      from: forCall(call, symbolFrom),
      onLine: forCall(call, symbolsOnLine),
      outlines: forCall(call, outlinesOf),
      outlineIfAny: forCall(call, outlineIfAny),
      declaredIn: forCall(call, declarationsIn),
      bases: forCall(call, basesOf),
      baseLists: forCall(call, baseListsIn),
      ancestors: forCall(call, ancestorsOf),
      owner: forCall(call, ownerOf),
    },
    rows: {
      describe: forCall(call, describe),
      kind: forCall(call, kindLabel),
      handle: forCall(call, symbolHandle),
      diagnosticHandle: forCall(call, diagnosticHandle),
    },
  };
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
