import path from "node:path";
import type { Node, Query } from "web-tree-sitter";
import type { Capture, Captures } from "../api/symbols.ts";
import { HspError, messageOf } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { Source } from "../model/source.ts";
import { grammarFor } from "../session/syntax-trees.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** Lends a file's syntax tree, or that of another text for the file, for as long as `read` runs. */
export function parseFile<T>(call: ToolCall, file: string, read: (root: Node) => T, text?: string): Promise<T> {
  const { id, grammar, languageOf } = call.routeOf(file);
  if (!grammar)
    throw new HspError(`The ${id} route names no grammar, so its syntax cannot be read. Add one to its manifest.`);
  if (call.stopsEarly()) throw new HspError(`${call.display(file)} has not been parsed yet`, "unfinished");
  const source = text === undefined ? call.source(file) : new Source(file, text);
  return call.workspace.syntax.parse(source, grammarFor(grammar, languageOf(file)), read);
}

/** The matches of a route's query in a file, in the order of its patterns. Nothing if the route has no such query. */
export async function capturesIn(
  call: ToolCall,
  file: string,
  name: string,
  text?: string,
): Promise<Captures[] | undefined> {
  call.signal.throwIfAborted();
  const queries = await queriesFor(call, file, name);
  if (queries.length === 0) return undefined;
  const source = text === undefined ? call.source(file) : new Source(file, text);
  const kept = text === undefined ? call.derived<Map<Query, Captures[]>>(file) : new Map();
  const known = remember(kept, "captures", () => new Map<Query, Captures[]>());
  const matchesOf = (query: Query, root: Node) =>
    query
      .matches(root)
      .sort((a, b) => a.patternIndex - b.patternIndex)
      .map(({ captures, setProperties: properties }) =>
        Object.fromEntries(captures.map(({ name, node }) => [name, { ...captureOf(source, node), properties }])),
      );
  if (!queries.every((query) => known.has(query)))
    await parseFile(call, file, (root) => queries.map((query) => known.set(query, matchesOf(query, root))), text);
  return queries.flatMap((query) => known.get(query) ?? []);
}

function captureOf(source: Source, { startIndex, endIndex }: Node): Capture {
  const range = { start: source.positionAt(startIndex), end: source.positionAt(endIndex) };
  return { path: source.path, ...range.start, range, text: source.text.slice(startIndex, endIndex) };
}

/**
 * A route's query and those that it inherits, compiled. A route with none of its own borrows that of the route which
 * bears its grammar's name. One that does not compile is left out, and the answer says so.
 */
async function queriesFor(call: ToolCall, file: string, name: string): Promise<Query[]> {
  const { id, grammar, languageOf } = call.routeOf(file);
  if (!grammar) return [];
  const language = languageOf(file) ?? "";
  const stems = [`${name}.${grammar.byLanguage?.[language] ?? grammar.name}`, name];
  // These are the layers in force, so an untrusted project's are not among them.
  const available = call.router
    .setupOf(call.scopeOf(file).root)
    .layers.toReversed()
    .flatMap(({ queries = [] }) =>
      stems.flatMap((stem) => queries.filter((one) => path.parse(one.file).name === stem)),
    );
  const chosen = new Set<string>();
  const choose = (route: string) => {
    const found = available.find((one) => one.name === route && !chosen.has(one.file));
    return found && chosen.add(found.file);
  };
  if (!choose(id)) choose(grammar.name);
  const queries: Query[] = [];
  for (const queryFile of chosen) {
    try {
      const { text } = call.source(queryFile);
      for (const parent of /^;+ *inherits *:(.*)/m.exec(text)?.[1]?.split(",") ?? [])
        if (!choose(parent.trim())) throw new Error(`it inherits from ${parent.trim()}, which has no ${name} query`);
      queries.push(await call.workspace.syntax.compile(text, grammarFor(grammar, language)));
    } catch (error) {
      const message = `the query ${call.display(queryFile)} was skipped, and needs correcting: ${messageOf(error)}`;
      call.incomplete({ kind: "message", message });
    }
  }
  return queries;
}
