import type { Diagnostic, DocumentSymbol, Range } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import type { Place } from "../model/place.ts";
import type { Answer } from "../model/query.ts";
import type { CodeSymbol, Declared } from "../model/symbols.ts";
import type { Finding } from "./impact.ts";

export interface Symbols {
  /** The line that a target means. A name means the line that declares it. */
  spot(target: TargetArguments): Promise<Spot>;
  nameAt(place: Place): string | undefined;
  /** A target's parts, as a language with these conventions writes them. */
  parseName(text: string, conventions?: { separators?: string[]; sigils?: string }): QualifiedName;
  /** The words on the line before a member's name. Nothing if no separator joins the name to them. */
  qualifiersBefore(place: Place): string[] | undefined;
  /** The symbol at a place whose definitions are known. */
  from(place: Place, definitions: Place[]): Promise<CodeSymbol>;
  /** Every name on a line, bound or not. */
  onLine(spot: Spot): Promise<{ use: Place; symbol: CodeSymbol }[]>;
  /** With `verify`, an empty outline of a file whose syntax tree has declarations makes the answer incomplete. */
  outlines(files: string[], verify?: boolean): Promise<Map<string, Answer<Declared[]>>>;
  /** Empty if there is no outline to be had. For labels, which are never the answer itself. */
  outlineIfAny(file: string): Promise<Declared[]>;
  /** The outlines' entries in files that spell a text. Unless they were `named`, a server's index may narrow them. */
  declaredIn(files: string[], text: string, named: boolean): Promise<Declared[]>;
  /** The types that a type's declaration names as its bases. */
  bases(type: Declared): Promise<CodeSymbol[]>;
  /** Nothing if the file's route has no `bases` query. */
  baseLists(file: string): Promise<BaseList[] | undefined>;
  /** All that a type inherits from, nearest first. */
  ancestors(type: Declared): Promise<Declared[]>;
  /** The type whose member is declared at the place: in its body, or through the receiver in one of its methods. */
  owner(declaration: Place): Promise<Declared | undefined>;
}

export type QualifiedName = { qualifiers: string[]; sigil: string; name: string };

/** A type or an alias as it is written: the places of its name, if it has one, and of its bases' names. */
export type BaseList = Capture & { name: Place | undefined; bases: Place[]; isAlias: boolean };

/** A node that a query captured, with what its pattern's `#set!` says; and one match's nodes by capture name. */
export type Capture = Place & { range: Range; text: string; properties?: Record<string, string | null> };
export type Captures = Partial<Record<string, Capture>>;

export interface TargetArguments {
  target?: string;
  file_path?: string;
  symbol?: string;
  line?: number;
}

/** A line that a target points at, and a column if it gives one. */
export interface Spot {
  path: string;
  line: number;
  character?: number;
  /** For a `(d0)` handle, the diagnostic as it was reported. */
  diagnostic?: { value: Diagnostic; server: string };
}

export interface Syntax {
  /** Lends a file's tree-sitter tree, or that of another text for the file. It lives only while `read` runs. */
  parse<T>(file: string, read: (root: Node) => T, text?: string): Promise<T>;
  /** The matches of `routes/<id>/<query>.scm` in a file, or in another text for it. Nothing if its route has no such query. */
  captures(file: string, query: string, text?: string): Promise<Captures[] | undefined>;
  /** The declarations in a file or in another text for it, with no server. Nothing if its route does not describe them. */
  outline(file: string, text?: string): Promise<DocumentSymbol[] | undefined>;
  /** Tells code from comments and strings, by the route's grammar or its `tokens`. */
  withRoles<P extends Place>(places: P[]): Promise<(P & { role: Role })[]>;
}

/** What a word is, going by syntax alone. An `import` is declared elsewhere; an `export` is a string in an export list. */
export type Role = "name" | "parameter" | "import" | "export" | "keyword" | "comment" | "string";

export function isText({ role }: { role: Role }): boolean {
  return role === "comment" || role === "string";
}

export function isCode(word: { role: Role }): boolean {
  return !isText(word) && word.role !== "keyword";
}

export interface Rows {
  /** `method total — shop/cart.py:L12 Cart::total` */
  describe(symbol: CodeSymbol): string;
  /** The word to show for the kind of what is declared at a place. */
  kind(kind: string, declaration: Place): string;
  /** A handle for a place. The qualified names of what it declares and lies in let it follow an edit. */
  handle(place: Place, labels?: { declares?: string; inside?: string }): string;
  diagnosticHandle(file: string, finding: Finding): string;
}
