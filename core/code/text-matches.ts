import type { Route } from "../api/route.ts";
import type { FoundFile } from "../broker/protocol.ts";
import { isKind } from "../model/errors.ts";
import type { Scope } from "../model/launch.ts";
import { groupBy, remember, someOf } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import { endsLike } from "../model/source.ts";
import type { Role } from "../session/syntax-trees.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { isPlainlyText } from "./plain-text.ts";

export interface SearchOptions {
  /** Default: all that the agent works in. */
  scopes?: Scope[];
  /** Default: the routes of code. */
  inRoute?(route: Route): boolean;
  /** Any part of a word, in any case. */
  loose?: boolean;
  /** The files only feed a suggestion, so one that cannot be read takes nothing from the answer. */
  optional?: boolean;
}

async function search(call: ToolCall, scopes: Scope[], words: string[], loose?: boolean): Promise<FoundFile[]> {
  const found = scopes.map((scope) => call.broker("files/search", { scope, words, loose, since: call.since }));
  return (await Promise.all(found)).flat();
}

/** The source files that spell a word. Compiled copies are left out; a file that cannot be read makes the answer incomplete. */
export async function filesSpelling(
  call: ToolCall,
  words: string[],
  { scopes = call.scopes, inRoute, loose, optional }: SearchOptions = {},
): Promise<FoundFile[]> {
  const wanted = inRoute ?? ((route: Route) => isSearched(call, route));
  return (await search(call, scopes, words, loose)).filter(({ path, ignored }) => {
    const route = call.router.routeOf(path);
    if (!route || !wanted(route)) return false;
    try {
      return !isBuildOutput(call, path);
    } catch (error) {
      if (!isKind(error, "failed")) throw error;
      if (!ignored && !optional) call.caveats.add(`a file that spells ${words[0]} was not searched: ${error.message}`);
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

/** Each place in the file that spells the name. */
export function hitsIn(call: ToolCall, file: string, name: string): Place[] {
  return remember(call.derived<Place[]>(file), `hits ${name}`, () =>
    call
      .wordsOf(file)
      .occurrences(call.source(file), name)
      .map((position) => ({ path: file, ...position })),
  );
}

/** Tells code from comments and strings. Without a grammar every word counts as a name. */
export async function withRoles<P extends Place>(call: ToolCall, places: P[]): Promise<(P & { role: Role })[]> {
  const key = ({ line, character }: Place) => `role ${line}:${character}`;
  for (const [file, own] of groupBy(places, (place) => place.path)) {
    const route = call.router.routeOf(file);
    const known = call.derived<Role>(file);
    if (!route?.grammar) continue;
    for (const place of own) {
      if (!known.has(key(place)) && isPlainlyText(call.source(file), place, route.grammar.lineComment))
        known.set(key(place), "text");
    }
    const unknown = own.filter((place) => !known.has(key(place)));
    if (unknown.length === 0) continue;
    call.signal.throwIfAborted();
    const roles = await call.workspace.syntax.roles(
      call.source(file),
      route.grammar,
      route.languageOf(file) ?? "",
      unknown,
    );
    for (const [index, place] of unknown.entries()) known.set(key(place), roles[index] ?? "name");
  }
  return places.map((place) => ({ ...place, role: call.derived<Role>(place.path).get(key(place)) ?? "name" }));
}

export function isCode({ role }: { role: Role }): boolean {
  return role !== "text" && role !== "keyword";
}
