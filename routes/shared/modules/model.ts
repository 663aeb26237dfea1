import type { Span, Splice } from "../../../core/api/index.ts";

/** What one language tells the planner of a move, and writes for it. Positions are offsets in the present text. */
export interface ImportModel {
  /** Nothing for a file of another language. A file that does not exist is read as empty, in the dialect of `like`. */
  read(file: string, text: string, like?: ModuleText): Promise<ModuleText | undefined>;
  /** The project's file that an import leads to. Nothing for a library. */
  resolve(specifier: string, from: string): Promise<string | undefined>;
  /** How `from` names `target`, in the manner of the first example that fits. Nothing if it cannot. */
  specifier(from: ModuleText, target: string, examples: Import[]): Promise<string | undefined>;
  /** How an import is spelled once it stands in another file. */
  relocated(one: Import, to: ModuleText): Promise<string>;
  /** An import of a whole module that is like another, and the words that then stand for the module. */
  moduleImport?(like: Import, specifier: string, isTaken: (name: string) => boolean): [NewImport, string];
  /** `style` is the file to copy quotes and the like from, where this one shows none. */
  editImports(module: ModuleText, removed: Set<Import>, added: NewImport[], style: ModuleText): Splice[];
  addExports?(module: ModuleText, added: NewExport[], style: ModuleText): Splice[];
  /** The imports that code needs although it does not name them. */
  implied?(source: ModuleText, code: string, isNewFile: boolean): Import[];
  /** Why code cannot go from one file to the other. */
  refuses(source: ModuleText, destination: ModuleText, code: string): string | undefined;
  /** Why a tool that finds code by its place, such as a test runner, would treat a moved statement differently. */
  doubts?(statement: TopLevel, source: ModuleText, destination: ModuleText, moved: TopLevel[]): string | undefined;
  /** Whether code outside the project imports the file. */
  isEntry?(file: string): boolean;
  /** The module that is a member of a package, and the packages that load before a module does. */
  submodule?(module: string, name: string): string | undefined;
  packagesAbove?(file: string): string[];
  /** Lets imports resolve to a destination that is not on disk yet. Returns the empty files that make it importable. */
  prepare?(source: string, destination: string): string[];
  /** The name by which strings and settings refer to a module. */
  dottedName?(file: string): Promise<string | undefined>;
  /** Files that declare a module's types. */
  stubs?(file: string): string[];
  /** Both files are parts of one scope, so neither imports the other and no importer changes. */
  sharesScope?: boolean;
  /** All top-level names can be imported, and a list of exports only limits star imports. */
  exportsAll?: boolean;
  /** The names that need no import, where a star import of a library may bring any other. */
  builtIns?: RegExp;
  /** Matches a class that notices when another is derived from it. */
  recordsSubclasses?: RegExp;
  /** What stands between two declarations. */
  gap: string;
}

export interface Named extends Span {
  name: string;
}

/** One file, as far as imports are concerned. */
export interface ModuleText {
  file: string;
  text: string;
  dialect: string;
  /** Imports run first and see later assignments, as in an ES module. Otherwise they run in turn and copy the value. */
  isLive: boolean;
  /** The compiler leaves out an import that only types use. */
  dropsTypeImports?: boolean;
  statements: TopLevel[];
  imports: Import[];
  exports: Export[];
  /** Every use of a name that is top-level, imported or global. */
  uses: NameUse[];
  /** The names of inner scopes, each with the span of its scope. */
  locals: Named[];
  /** Strings that may be the dotted name of a module's member. `replaces` is set in a patch. */
  strings: (Named & { replaces: boolean })[];
  /** The specifiers of the modules that a test replaces whole. */
  mocks?: Named[];
  /** Code whose value depends on the file or the folder that it stands in. */
  anchored: (Named & { to: "file" | "folder" })[];
  /** The lines at the top that a new file needs too, and where the file's opening comments and directives end. */
  header: string;
  bodyStart: number;
  /** Where further declarations go. */
  bodyEnd: number;
  /** Where the module puts another object in the place of its exports. */
  replacesExportsAt?: number;
  /** The top-level statements that the grammar could not read. */
  syntaxErrors: Span[];
}

/** A top-level statement with its comments. Plain imports and lists of exports are none. */
export interface TopLevel extends Span {
  /** Where the code starts, after the comments and decorators. */
  code: number;
  names: Named[];
  /** `imports` is a block that only chooses what to import. `hoisted` is usable before its line has run. */
  kind: "type" | "hoisted" | "value" | "imports";
  /** The name whose member it defines, and with which it moves. */
  owner?: string;
  /** Its decorators, or all of it if it is only run for its effect. */
  effects: Span[];
  /** For an assignment to the module's exports: the edit that makes it an ordinary variable. */
  asVariable?: Splice;
}

export interface NewImport {
  kind: "name" | "module" | "star" | "effect";
  specifier: string;
  /** Its name in the other module, and here. Empty where there is none. */
  name: string;
  local: string;
  /** The name under which the statement passes it on. */
  exported?: string;
  isType: boolean;
  /** The language's own word for the statement's syntax. Empty for the file's usual one. */
  form: string;
  /** The import of this file next to which it goes, so that it keeps that one's conditions and turn. */
  beside?: Import;
  /** The project's file that it leads to. */
  target?: string;
}

/** One imported name. The span is its entry in the statement's list. */
export interface Import extends NewImport, Span {
  file: string;
  statement: Span;
  specifierAt: Span;
  /** Where the block that holds it starts. Nothing at the top level. */
  block?: number;
  /** It runs when a function is called, not when the file loads. */
  isLazy: boolean;
  /** Part of an expression, in which only the specifier can change. */
  isInline?: boolean;
  /** For a dotted import that binds only its first name: that name's specifier. */
  binds?: string;
}

export interface NewExport {
  name: string;
  local: string;
  /** The syntax that it had, in the language's own word. */
  form?: string;
}

/** The span is its entry in a list, its whole statement, or its keywords before a declaration. */
export interface Export extends NewExport, Span {
  place: "list" | "statement" | "declaration";
  statement: Span;
  /** All the entries of its list. */
  list?: Span[];
}

export interface NameUse extends Named {
  /** A `type` is never evaluated. */
  when: "load" | "later" | "type";
  /** The imports that bind it. */
  via: Import[];
  /** The names after it, as in `a.b.c` or `getattr(a, "b")`. `end` is where the expression up to that name ends. */
  members: (Named & { isQuoted?: boolean })[];
  /** What is done to the last name. */
  isCalled?: boolean;
  isAssigned?: boolean;
  /** It is a key as well, as in `{ total }`. */
  isShorthand?: boolean;
}
