import type { Node } from "web-tree-sitter";
import { HspError } from "../model/errors.ts";
import { grammarFor } from "../session/syntax-trees.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** Lends a file's syntax tree to a hook of its route. */
export function parseFile<T>(call: ToolCall, file: string, read: (root: Node) => T): Promise<T> {
  const { id, grammar, languageOf } = call.routeOf(file);
  if (!grammar)
    throw new HspError(`The ${id} route reads syntax for this edit, and names no grammar. Add one to its manifest.`);
  return call.workspace.syntax.parse(call.source(file), grammarFor(grammar, languageOf(file) ?? ""), read);
}
