import type { FoundFile, SearchOptions } from "../api/files.ts";
import type { Route } from "../api/route.ts";
import { caveatOf } from "../model/caveats.ts";
import { isKind } from "../model/errors.ts";
import { groupBy, remember, someOf, uniqueBy } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { Scope } from "../model/scope.ts";
import type { ToolCall } from "../session/tool-call.ts";

const WORDS_PER_SEARCH = 200;
/** The least length of a minified file, and of its lines on average. */
const MINIFIED = { file: 50_000, line: 1000 };

/** The source files that spell a word. Compiled copies are left out; a file that cannot be read makes the answer incomplete. */
export async function filesSpelling(
  call: ToolCall,
  words: string[],
  { near, inRoute, loose, optional }: SearchOptions = {},
): Promise<FoundFile[]> {
  const wanted = inRoute ?? ((route: Route) => isSearched(call, route));
  return (await search(call, near ? [call.scopeOf(near)] : call.scopes, words, loose)).filter(({ path, ignored }) => {
    const route = call.router.routeOf(path);
    if (!route || !wanted(route)) return false;
    try {
      return !isBuildOutput(call, path) && !isMinified(call, path, words);
    } catch (error) {
      if (!isKind(error, "failed")) throw error;
      if (!ignored && !optional)
        call.incomplete({
          kind: "skipped",
          files: [call.display(path)],
          what: `that spells ${words[0]} was not searched`,
          cause: caveatOf(error),
        });
      return false;
    }
  });
}

/** For a name that was not found: it may be declared in a language that HSP does not know. */
export async function noteUnrouted(call: ToolCall, name: string): Promise<void> {
  const files = (await search(call, call.scopes, [name]))
    .filter(({ path, ignored }) => !ignored && !call.router.routeOf(path))
    .map(({ path }) => call.display(path));
  if (files.length > 0)
    call.notes.add(
      `${name} is spelled in ${someOf(files, 3)}, for which no route is configured. Use a text search there, or add a route manifest.`,
    );
}

/** Whether a call that names no file looks at this route's files. */
export function isSearched(call: ToolCall, route: Route): boolean {
  const only = call.workspace.setup.environment.route;
  return only ? route.id === only : route.kind !== "data";
}

export function isBuildOutput(call: ToolCall, file: string): boolean {
  const pattern = call.router.routeOf(file)?.buildOutput;
  const { text } = call.source(file);
  return pattern !== undefined && remember(call.derived<boolean>(file), "build output", () => endsLike(text, pattern));
}

/** Whether a file spells the words only in minified code. A source file may have a long line too, as for an image. */
export function isMinified(call: ToolCall, file: string, words: string[]): boolean {
  const { text } = call.source(file);
  if (text.length < MINIFIED.file || !call.isCode(file)) return false;
  const isWritten = (line: string) => line.length < MINIFIED.line && words.some((word) => line.includes(word));
  if (text.length / call.source(file).lineCount < MINIFIED.line || text.split("\n").some(isWritten)) return false;
  call.noteSetup(
    `${call.display(file)} is generated, going by its long lines, so it is left out of searches and edits.`,
  );
  return true;
}

/** Each place in the file that spells the name. */
export function hitsIn(call: ToolCall, file: string, name: string): Place[] {
  return remember(call.derived<Place[]>(file), `hits ${name}`, () =>
    call
      .wordsOf(file)
      .occurrences(call.source(file), name)
      .map((position) => ({ path: file, ...position })),
  );
}

export function nameAt(call: ToolCall, place: Place): string | undefined {
  const source = call.readable(place.path);
  return source && call.wordsOf(place.path).at(source, place)?.name;
}

/** Ignored files are found only if they are source. Without git any file may be ignored. */
export async function search(call: ToolCall, scopes: Scope[], words: string[], loose?: boolean): Promise<FoundFile[]> {
  const batches = [...groupBy(words.entries(), ([index]) => Math.floor(index / WORDS_PER_SEARCH)).values()];
  const found = scopes.flatMap((scope) =>
    batches.map((batch) =>
      call.once(`search ${JSON.stringify([scope.root, batch, loose])}`, () =>
        call.broker("files/search", { scope, words: batch.map(([, word]) => word), loose, since: call.since }),
      ),
    ),
  );
  const files = uniqueBy((await Promise.all(found)).flat(), ({ path }) => path);
  const hasGit = scopes.every(({ git }) => git);
  const shown = files.filter(({ path, ignored }) => (hasGit && !ignored) || call.isSource(path));
  if (!hasGit && shown.length < files.length)
    call.noteSetup(
      "Only source files were searched, since without git HSP cannot tell which others are ignored. Install git.",
    );
  for (const { path } of shown) call.showable.add(path);
  return shown;
}

/** Whether one of a text's last two lines matches, as those of a compiled copy do. */
function endsLike(text: string, pattern: string): boolean {
  return new RegExp(pattern, "m").test(text.slice(text.lastIndexOf("\n", text.trimEnd().lastIndexOf("\n") - 1) + 1));
}
