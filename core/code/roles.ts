import type { Node } from "web-tree-sitter";
import type { Grammar } from "../api/manifest.ts";
import type { Role } from "../api/symbols.ts";
import { groupBy } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { parseFile } from "./syntax.ts";
import { roleByTokens } from "./token-roles.ts";

const COMMENT = /comment|shebang|hash_bang/;
const STRING = /string|text|regex|heredoc|char/;

/** Tells code from comments and strings. Without a grammar, the route's tokens decide. */
export async function withRoles<P extends Place>(call: ToolCall, places: P[]): Promise<(P & { role: Role })[]> {
  const key = ({ line, character }: Place) => `role ${line}:${character}`;
  for (const [file, own] of groupBy(places, (place) => place.path)) {
    const grammar = call.router.routeOf(file)?.grammar;
    const known = call.derived<Role>(file);
    const unknown = own.filter((place) => !known.has(key(place)));
    if (!grammar || unknown.length === 0) continue;
    call.signal.throwIfAborted();
    await parseFile(call, file, (root) => {
      for (const place of unknown) {
        const offset = call.source(file).offsetAt(place);
        known.set(key(place), roleOf(root.descendantForIndex(offset, offset + 1) ?? root, grammar));
      }
    });
  }
  return places.map((place) => ({
    ...place,
    role: call.derived<Role>(place.path).get(key(place)) ?? roleByTokens(call, place),
  }));
}

function roleOf(node: Node, { imports = [], exportLists = [] }: Grammar): Role {
  const ancestors: Node[] = [];
  for (let above = node.parent; above && ancestors.length < 6; above = above.parent) ancestors.push(above);
  // Where parsing failed, a word is taken for code: it is then asked about and reported, not passed over.
  if (!node.isNamed) return ancestors[0]?.isError ? "name" : "keyword";
  if (/^(primitive|predefined)_type$/.test(node.type)) return "keyword";
  if (COMMENT.test(node.type)) return "comment";
  if (STRING.test(node.type) && !node.type.includes("identifier")) {
    const assigns = (above: Node) => exportLists.includes(above.childForFieldName("left")?.text ?? "");
    return exportLists.length > 0 && ancestors.some(assigns) ? "export" : "string";
  }
  if (ancestors.some((above) => imports.includes(above.type))) return "import";
  return ancestors.slice(0, 2).some((above) => above.type.includes("parameter")) ? "parameter" : "name";
}
