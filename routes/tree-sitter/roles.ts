import type { Node } from "web-tree-sitter";
import type { Context, Grammar, Manifest, Place, Role } from "../../core/api/index.ts";

const COMMENT = /comment|shebang|hash_bang/;
const STRING = /string|text|regex|heredoc|char|quoted_content/;

/** The roles of words in one file, by its route's grammar or else by its `tokens`. */
export async function rolesIn(ctx: Context, file: string, places: Place[]): Promise<Role[]> {
  const { grammar, tokens } = ctx.files.route(file) ?? {};
  const source = ctx.source(file);
  const offsets = places.map((place) => source.offsetAt(place));
  if (grammar)
    return ctx.syntax.parse(file, (root) =>
      offsets.map((offset) => roleOf(root.descendantForIndex(offset, offset + 1) ?? root, grammar)),
    );
  const found = tokens ? [...source.text.matchAll(patternOf(tokens))] : [];
  return offsets.map((offset) => {
    const { comment, string, statement } =
      found.find(({ index, 0: text }) => index <= offset && offset < index + text.length)?.groups ?? {};
    if (string) return tokens?.interpolation !== undefined && string.includes(tokens.interpolation) ? "name" : "string";
    return comment ? "comment" : statement ? "import" : "name";
  });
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

function patternOf({ comments = [], quotes = [], imports = "(?!)" }: NonNullable<Manifest["tokens"]>): RegExp {
  const literal = (text: string) => text.replace(/[^\w ]/g, "\\$&");
  const anyOf = (patterns: string[]) => [...patterns, "(?!)"].join("|");
  const comment = comments.map(literal).map((one) => (one.includes(" ") ? one.replace(" ", "[^]*?") : `${one}.*`));
  const string = quotes.map(literal).map((quote) => `${quote}(?:\\\\.|[^\\\\\\n])*?${quote}`);
  return new RegExp(`(?<comment>${anyOf(comment)})|(?<string>${anyOf(string)})|(?<statement>${imports})`, "g");
}
