import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { LRUCache } from "lru-cache";
import type { Position } from "vscode-languageserver-protocol";
import type { Edit, Language, Node, Parser, Tree } from "web-tree-sitter";
import type { Grammar } from "../api/route.ts";
import type { Installation } from "../config/installation.ts";
import { remember } from "../model/lists.ts";
import type { Source } from "../model/source.ts";

/** What a word is, going by syntax alone. */
export type Role =
  | "name"
  | "parameter"
  /** A name that stands for something declared elsewhere. */
  | "import"
  /** A string that names one of the module's own symbols. */
  | "export"
  | "keyword"
  /** In a comment or a string. */
  | "text";

const RECENT_TREES = 2;
const MAX_RECENT_LENGTH = 200_000;
const TEXT = /comment|string|text|regex|heredoc|char|shebang|hash_bang/;

/** Parses with tree-sitter. The runtime and each grammar load on first use. */
export class Syntax {
  private runtime: Promise<{ parser: Parser; load(grammar: string): Promise<Language> }> | undefined;
  private readonly languages = new Map<string, Promise<Language>>();

  /** An agent edits a file and asks about it again, and the earlier tree spares nearly all of that parse. */
  private readonly recent = new LRUCache<string, { text: string; tree: Tree }>({
    max: RECENT_TREES,
    dispose: ({ tree }) => tree.delete(),
  });

  constructor(private readonly installation: Installation) {}

  /** The tree may be gone once `read` returns. */
  async parse<T>(source: Source, grammar: string, read: (root: Node) => T): Promise<T> {
    this.runtime ??= this.start();
    const { parser, load } = await this.runtime;
    const language = await remember(this.languages, grammar, () => load(grammar));
    const { text } = source;
    const key = `${grammar} ${source.path}`;
    const known = this.recent.get(key);
    if (known?.text === text) return read(known.tree.rootNode);
    parser.setLanguage(language);
    const tree = (known && reparse(parser, known, text)) || parser.parse(text);
    this.recent.delete(key);
    if (!tree) throw new Error(`tree-sitter gave no tree for ${source.path}`);
    try {
      return read(tree.rootNode);
    } finally {
      if (text.length <= MAX_RECENT_LENGTH) this.recent.set(key, { text, tree });
      else tree.delete();
    }
  }

  roles(source: Source, grammar: Grammar, languageId: string, positions: Position[]): Promise<Role[]> {
    return this.parse(source, grammarFor(grammar, languageId), (root) =>
      positions.map((position) => {
        const offset = source.offsetAt(position);
        return roleOf(root.descendantForIndex(offset, offset + 1) ?? root, grammar);
      }),
    );
  }

  private async start() {
    // V8 would otherwise stall the process for up to seconds while it optimises each grammar.
    setFlagsFromString("--liftoff-only");
    const { Parser, Language } = this.installation.require("web-tree-sitter") as typeof import("web-tree-sitter");
    await Parser.init();
    const folder = path.dirname(this.installation.require.resolve("@vscode/tree-sitter-wasm"));
    return {
      parser: new Parser(),
      load: (name: string) => Language.load(path.join(folder, `tree-sitter-${name}.wasm`)),
    };
  }
}

/** Nothing where either text has a syntax error: how the parser gets past one depends on the tree that it starts from. */
function reparse(parser: Parser, old: { text: string; tree: Tree }, text: string): Tree | undefined {
  if (old.tree.rootNode.hasError) return undefined;
  const most = Math.min(old.text.length, text.length);
  let [start, kept] = [0, 0];
  while (start < most && old.text[start] === text[start]) start++;
  while (start + kept < most && old.text.at(-1 - kept) === text.at(-1 - kept)) kept++;
  const pointAt = (whole: string, offset: number) => {
    const lines = whole.slice(0, offset).split("\n");
    return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
  };
  const [oldEndIndex, newEndIndex] = [old.text.length - kept, text.length - kept];
  old.tree.edit({
    startIndex: start,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(text, start),
    oldEndPosition: pointAt(old.text, oldEndIndex),
    newEndPosition: pointAt(text, newEndIndex),
  } as Edit);
  const tree = parser.parse(text, old.tree);
  if (!tree?.rootNode.hasError) return tree ?? undefined;
  tree.delete();
  return undefined;
}

export function grammarFor({ name, byLanguage }: Grammar, languageId = ""): string {
  return byLanguage?.[languageId] ?? name;
}

function roleOf(node: Node, { imports = [], exportLists = [] }: Grammar): Role {
  const ancestors: Node[] = [];
  for (let above = node.parent; above && ancestors.length < 6; above = above.parent) ancestors.push(above);
  // Where parsing failed, a word is taken for code: it is then asked about and reported, not passed over.
  if (!node.isNamed) return ancestors[0]?.isError ? "name" : "keyword";
  if (/^(primitive|predefined)_type$/.test(node.type)) return "keyword";
  if (TEXT.test(node.type) && !node.type.includes("identifier")) {
    const assigns = (above: Node) => exportLists.includes(above.childForFieldName("left")?.text ?? "");
    return exportLists.length > 0 && node.type.includes("string") && ancestors.some(assigns) ? "export" : "text";
  }
  if (ancestors.some((above) => imports.includes(above.type))) return "import";
  return ancestors.slice(0, 2).some((above) => above.type.includes("parameter")) ? "parameter" : "name";
}
