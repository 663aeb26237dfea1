import path from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Language, Node, Parser } from "web-tree-sitter";
import type { Grammar } from "../api/route.ts";
import type { Installation } from "../config/installation.ts";
import { remember } from "../model/lists.ts";
import type { Source } from "../model/source.ts";

/** Parses with tree-sitter. The runtime and each grammar load on first use. */
export class Syntax {
  private runtime: Promise<{ parser: Parser; load(grammar: string): Promise<Language> }> | undefined;
  private readonly languages = new Map<string, Promise<Language>>();

  constructor(private readonly installation: Installation) {}

  /** The tree may be gone once `read` returns. */
  async parse<T>(source: Source, grammar: string, read: (root: Node) => T): Promise<T> {
    this.runtime ??= this.start();
    const { parser, load } = await this.runtime;
    const language = await remember(this.languages, grammar, () => load(grammar));
    parser.setLanguage(language);
    const tree = parser.parse(source.text);
    if (!tree) throw new Error(`tree-sitter gave no tree for ${source.path}`);
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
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

export function grammarFor({ name, byLanguage }: Grammar, languageId = ""): string {
  return byLanguage?.[languageId] ?? name;
}
