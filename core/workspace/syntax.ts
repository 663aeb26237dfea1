import path from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Position } from "vscode-languageserver-protocol";
import type { Language, Node, Parser } from "web-tree-sitter";
import type { Installation } from "../config/installation.ts";
import { remember } from "../model/lists.ts";
import type { Source } from "../model/source.ts";
import type { Grammar } from "../routing/route.ts";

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

const TEXT = /comment|string|text|regex|heredoc|char|shebang|hash_bang/;

/** Parses with tree-sitter. The runtime and each grammar load on first use. */
export class Syntax {
  private runtime: Promise<{ parser: Parser; load(file: string): Promise<Language> }> | undefined;
  private readonly languages = new Map<string, Promise<Language>>();

  constructor(private readonly installation: Installation) {}

  /** The tree lives only while `read` runs. */
  async parse<T>(source: Source, grammar: string, read: (root: Node) => T): Promise<T> {
    this.runtime ??= this.start();
    const { parser, load } = await this.runtime;
    const folder = path.dirname(this.installation.require.resolve("@vscode/tree-sitter-wasm"));
    const language = await remember(this.languages, grammar, () =>
      load(path.join(folder, `tree-sitter-${grammar}.wasm`)),
    );
    const tree = parser.setLanguage(language).parse(source.text);
    if (!tree) throw new Error(`tree-sitter gave no tree for ${source.path}`);
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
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
    return { parser: new Parser(), load: (file: string) => Language.load(file) };
  }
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
