import { type Context, remember } from "../../core/api/index.ts";
import { isHistory } from "../edits/file-kinds.ts";
import { isCodeFile } from "../edits/planned.ts";
import { NAME_START, startsOf } from "./run-time-names.ts";

const MAX_CHARACTERS = 200_000_000;
const WORD = /[\p{L}\p{N}\p{M}_]+/gu;

/** Which files of a checkout spell which words. */
export interface SpellingIndex {
  /** Each file that spells the word, and how often. Sigils and other punctuation in the word are left out. */
  filesWith(word: string): Map<string, number>;
  /** Whether some string may be the start of this name. */
  mayBeComposed(name: string): boolean;
}

/** Counts these names and those of all modules, and reads each file once. A search for each of thousands of names would read them many times over. */
export async function indexSpellings(ctx: Context, folders: string[], names: string[]): Promise<SpellingIndex> {
  const keyOf = (word: string) => word.match(WORD)?.[0] ?? word;
  const files = (await Promise.all(folders.map((folder) => ctx.files.list(folder)))).flat();
  const modules = files.filter((file) => isCodeFile(ctx, file)).flatMap((file) => ctx.impact.moduleNames(file));
  const counts = new Map([...names, ...modules].map((word) => [keyOf(word), new Map<string, number>()]));
  const starts = new Set<string>();
  let read = 0;
  for (const file of files) {
    ctx.signal.throwIfAborted();
    const text = ctx.files.readable(file)?.text;
    if (text === undefined || isHistory(ctx, file) || ctx.search.isBuildOutput(file)) continue;
    read += text.length;
    if (read > MAX_CHARACTERS)
      throw ctx.error(
        `${folders.join(", ")} holds more than ${MAX_CHARACTERS} characters, too many to search for unused symbols. Ask lsp_refs about single ones.`,
      );
    for (const word of text.match(WORD) ?? []) {
      const spellers = counts.get(word);
      spellers?.set(file, (spellers.get(file) ?? 0) + 1);
    }
    if (ctx.files.route(file)?.kind !== "data")
      for (const [, start = ""] of text.matchAll(NAME_START)) starts.add(start);
  }
  return {
    filesWith: (word) => remember(counts, keyOf(word), () => new Map()),
    mayBeComposed: (name) => startsOf(name).some((start) => starts.has(start)),
  };
}
