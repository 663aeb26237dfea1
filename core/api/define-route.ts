import type { HspError } from "../model/errors.ts";
import type { Place } from "../model/place.ts";
import type { Answer, Overlay } from "../model/query.ts";
import type { Context } from "./context.ts";
import type { FileReport, Reach, TextChange, Verdict } from "./impact.ts";
import type { ImportGraph } from "./imports.ts";
import type { Checker } from "./manifest.ts";
import type { Reason } from "./references.ts";
import type { Route } from "./route.ts";
import type { RouteRules } from "./route-module.ts";

/** The default export of a module beside a manifest, with the same name. */
export type RouteModule = RouteRules<Context>;

export function defineRoute(module: RouteModule): RouteModule {
  return module;
}

/** What routes/checkers.ts does for every route. `why` says that no server could. */
export interface CheckerRunner {
  check(
    ctx: Context,
    checker: ProjectChecker,
    files: string[],
    overlay?: Overlay,
  ): Promise<Map<string, Answer<Verdict>>>;
  checkWithoutServer(
    ctx: Context,
    checkers: ProjectChecker[],
    files: string[],
    overlay: Overlay | undefined,
    why: HspError,
  ): Promise<FileVerdicts[]>;
  explainedByMissingPackages<P extends Place>(ctx: Context, unbound: P[]): Promise<{ places: P[]; reason: Reason }>;
}

export type FileVerdicts = { answers: Answer<Verdict>[]; basis: FileReport["basis"] };

/** A manifest's checker, ready to run in one project. */
export interface ProjectChecker {
  name: string;
  entry: Checker;
  cwd: string;
  run(args: string[], input?: string): Promise<{ status: number | undefined; stdout: string; stderr: string }>;
}

/** What routes/dependents.ts does for every route, behind `ctx.impact`. */
export interface DependentsFinder {
  dependentsOf(ctx: Context, changes: TextChange[], reach: Reach): Promise<string[]>;
  touchedNames(ctx: Context, changes: TextChange[]): Promise<string[]>;
  importGraph(ctx: Context, root: string, routes: Route[], gone: string[]): Promise<ImportGraph>;
}
