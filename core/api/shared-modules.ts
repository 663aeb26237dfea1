import type { DocumentSymbol, SymbolInformation } from "vscode-languageserver-protocol";
import type { HspError } from "../model/errors.ts";
import type { Place } from "../model/place.ts";
import type { Answer, Overlay, Query } from "../model/query.ts";
import type { CodeSymbol, Declared } from "../model/symbols.ts";
import type { Context } from "./context.ts";
import type { FileReport, Impact, Verdict } from "./impact.ts";
import type { ImportGraph } from "./imports.ts";
import type { Checker } from "./manifest.ts";
import type { Reason } from "./references.ts";
import type { Route } from "./route.ts";
import type { Role, Spot, Symbols } from "./symbols.ts";

/** The modules in routes/ that read code for every route. Like any route's module, they work through `ctx` alone. */
export interface SharedModules {
  symbols: TakingContext<SymbolReader>;
  outlines: TakingContext<{ read(file: string, outline: DocumentSymbol[] | SymbolInformation[]): Declared[] }>;
  dependents: TakingContext<DependentsFinder>;
  checkers: TakingContext<CheckerRunner>;
  "tree-sitter": TakingContext<{ answerer(): SyntaxAnswerer }>;
}

type TakingContext<Members> = {
  [K in keyof Members]: Members[K] extends (...args: infer A) => infer R ? (ctx: Context, ...args: A) => R : never;
};

interface SymbolReader
  extends Pick<Context, "symbolAt" | "definitions">,
    Pick<Symbols, "from" | "onLine" | "declaredIn" | "bases" | "baseLists" | "ancestors" | "owner"> {
  symbol(target: Target, fits?: (symbol: CodeSymbol) => boolean): Promise<CodeSymbol>;
  spot(target: Target): Promise<Spot>;
  relatedMethods(member: Declared, places: Place[], wholeFamily: boolean): Promise<Declared[]>;
  holdAgainstSyntax(file: string): Promise<void>;
}

/** A target's arguments once they are read: a line, or a name in one file or in the files of the `routes`. */
export type Target =
  | { spot: Spot; name: string | undefined; file?: undefined; routes?: undefined }
  | { spot?: undefined; name: string; file: string | undefined; routes: Route[] };

interface DependentsFinder extends Pick<Impact, "dependents" | "touchedNames"> {
  importGraph(root: string, routes: Route[], gone: string[]): Promise<ImportGraph>;
}

interface CheckerRunner {
  check(checker: ProjectChecker, files: string[], overlay?: Overlay): Promise<Map<string, Answer<Verdict>>>;
  /** `why` says that no server could. */
  checkWithoutServer(
    checkers: ProjectChecker[],
    files: string[],
    overlay: Overlay | undefined,
    why: HspError,
  ): Promise<FileVerdicts[]>;
  explainedByMissingPackages(unbound: Place[]): Promise<{ places: Place[]; reason: Reason }>;
}

interface SyntaxAnswerer {
  /** In the protocol's shapes. Undefined for a request that it cannot answer. */
  answer(method: string, query: Query): Promise<unknown>;
  roles(file: string, places: Place[]): Promise<Role[]>;
}

export type FileVerdicts = { answers: Answer<Verdict>[]; basis: FileReport["basis"] };

/** A manifest's checker, ready to run in one project. */
export interface ProjectChecker {
  name: string;
  entry: Checker;
  cwd: string;
  run(args: string[], input?: string): Promise<{ status: number | undefined; stdout: string; stderr: string }>;
}
