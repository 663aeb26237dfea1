/** All that a tool, a route's module or a pack may import. */
import type { InputSchema, ValueOf } from "../model/schema.ts";
import type { Context } from "../runtime/context.ts";
import type { RouteModule } from "./route-module.ts";

export interface Tool<Input = InputSchema, Args = Record<string, unknown>> {
  apiVersion: 1;
  description: string;
  /** One short line for the server's instructions: when the tool beats grep or editing by hand. */
  when?: string;
  /** Becomes the MCP annotations. `stage` changes HSP's own state; `write` changes the user's files. */
  effect: "read" | "stage" | "write";
  /** A JSON Schema of type object. Its first property is the main argument in the shell. */
  input: Input;
  /** With HSP_PROBE_CAPABILITIES, the tool is hidden unless a server supports one of these LSP methods. */
  needs?: string[];
  /** The tool is registered only when this environment variable is on. */
  enabledBy?: string;
  /** Set on a dropped-in tool that is meant to take the place of a lower layer's tool of the same name. */
  replaces?: boolean;
  /** Returns the answer's text, or throws an error that gives the cause and the next step. */
  run(args: Args, ctx: Context): string | Promise<string>;
}

/** Only gives `args` its type; a plain object is a tool too. */
export function defineTool<const Input extends InputSchema>(
  tool: Tool<Input, ValueOf<Input>>,
): Tool<Input, ValueOf<Input>> {
  return tool;
}

export function defineRoute(module: RouteModule): RouteModule {
  return module;
}

export type { BrokerStatus, ServerStatus } from "../broker/protocol.ts";
export { describeBroker, describeServer } from "../broker/report.ts";
export * from "../bus/api.ts";
export type { Found } from "../code/locations.ts";
export {
  type Declared,
  declaredAt,
  enclosing,
  isCallable,
  isNamed,
  isType,
  kindName,
  qualifiedName,
} from "../code/outline.ts";
export type { References } from "../code/references.ts";
export { type CodeSymbol, symbolOf } from "../code/symbols.ts";
export { isCode } from "../code/text-matches.ts";
export type { Config } from "../config/config-file.ts";
export type { Aftermath } from "../edit/aftermath.ts";
export type { Draft as EditDraft } from "../edit/draft.ts";
export type { Change } from "../edit/plan.ts";
export type { Stage, Staged } from "../edit/stages.ts";
export type { FileReport, Finding } from "../impact/diagnostics.ts";
export { isKind } from "../model/errors.ts";
export { commaList, counted, groupBy, someOf, uniqueBy } from "../model/lists.ts";
export { afterMoves, type Move } from "../model/moves.ts";
export { isInside, relativeTo, upwards } from "../model/paths.ts";
export { comparePlaces, contains, type Place, placeKey, samePlace } from "../model/place.ts";
export type { InputSchema } from "../model/schema.ts";
export type { Source } from "../model/source.ts";
export { isFolder } from "../os/disk.ts";
export type { Context } from "../runtime/context.ts";
export type { Manifest, Route } from "./route.ts";
export type {
  Configuration,
  DiagnosticsRequest,
  MoveRequest,
  Project,
  Rewrite,
  RouteModule,
} from "./route-module.ts";
