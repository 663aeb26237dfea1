import { existsSync } from "node:fs";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { LRUCache } from "lru-cache";
import type { Language, Node, Parser, Query, Tree } from "web-tree-sitter";
import type { Grammar } from "../api/manifest.ts";
import type { Installation } from "../config/installation.ts";
import { HspError, messageOf } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import type { Source } from "../model/source.ts";

type TreeSitter = typeof import("web-tree-sitter");

/** One call reads a file's tree for several ends. A tree takes some 15 bytes for each character. */
const KEPT_CHARACTERS = 600_000;

/** Parses with tree-sitter. The runtime, each grammar and each query load on first use. */
export class SyntaxTrees {
  private runtime: Promise<TreeSitter> | undefined;
  private readonly languages = new Map<string, Promise<Language>>();
  private parser: Parser | undefined;
  private readonly recent = new LRUCache<string, Tree>({ maxSize: KEPT_CHARACTERS, dispose: (tree) => tree.delete() });
  private readonly queries = new Map<string, Query>();

  constructor(private readonly installation: Installation) {}

  /** The tree may be gone once `read` returns. */
  async parse<T>(source: Source, grammar: string, read: (root: Node) => T): Promise<T> {
    const [{ Parser }, language] = await this.load(grammar);
    const key = `${grammar}\n${source.text}`;
    this.parser ??= new Parser();
    const tree = this.recent.get(key) ?? this.parser.setLanguage(language).parse(source.text);
    if (!tree) throw new Error(`tree-sitter gave no tree for ${source.path}`);
    this.recent.set(key, tree, { size: Math.min(key.length, KEPT_CHARACTERS) });
    return read(tree.rootNode);
  }

  /** The same text gives the same object. Throws if the text does not fit the grammar. */
  async compile(text: string, grammar: string): Promise<Query> {
    const [{ Query }, language] = await this.load(grammar);
    return remember(this.queries, `${grammar}\n${text}`, () => new Query(language, text));
  }

  private async load(grammar: string): Promise<[TreeSitter, Language]> {
    this.runtime ??= this.start();
    const runtime = await this.runtime;
    const bundled = () => {
      const { resolve } = this.installation.require;
      const file = path.join(path.dirname(resolve("@vscode/tree-sitter-wasm")), `tree-sitter-${grammar}.wasm`);
      return existsSync(file) ? file : resolve(`@cursorless/tree-sitter-wasms/out/${path.basename(file)}`);
    };
    const language = remember(this.languages, grammar, async () =>
      runtime.Language.load(path.isAbsolute(grammar) ? grammar : bundled()),
    );
    try {
      return [runtime, await language];
    } catch (error) {
      this.languages.delete(grammar);
      throw new HspError(`The grammar ${grammar} did not load: ${messageOf(error)}. Check the route's grammar.file.`);
    }
  }

  private async start(): Promise<TreeSitter> {
    // V8 would otherwise stall the process for up to seconds while it optimises each grammar.
    setFlagsFromString("--liftoff-only");
    const runtime = this.installation.require("web-tree-sitter") as TreeSitter;
    await runtime.Parser.init();
    return runtime;
  }
}

/** The name of a bundled grammar, or the path of the route's own. */
export function grammarFor({ name, file, byLanguage }: Grammar, languageId = ""): string {
  return byLanguage?.[languageId] ?? file ?? name;
}
