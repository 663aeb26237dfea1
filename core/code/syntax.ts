import type { Node } from "web-tree-sitter";
import { HspError } from "../model/errors.ts";
import { Source } from "../model/source.ts";
import { grammarFor } from "../session/syntax-trees.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** Lends a file's syntax tree, or that of another text for the file, for as long as `read` runs. */
export function parseFile<T>(call: ToolCall, file: string, read: (root: Node) => T, text?: string): Promise<T> {
  const { id, grammar, languageOf } = call.routeOf(file);
  if (!grammar)
    throw new HspError(`The ${id} route names no grammar, so its syntax cannot be read. Add one to its manifest.`);
  const source = text === undefined ? call.source(file) : new Source(file, text);
  return call.workspace.syntax.parse(source, grammarFor(grammar, languageOf(file)), read);
}
