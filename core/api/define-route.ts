import type { Context } from "./context.ts";
import type { RouteRules } from "./route-module.ts";

/** The default export of a module beside a manifest, with the same name. */
export type RouteModule = RouteRules<Context>;

export function defineRoute(module: RouteModule): RouteModule {
  return module;
}
