/** All that a tool, a hook, a route's module or a pack may import: the public types, and pure functions on them. */

export * from "../model/caveats.ts";
export * from "../model/errors.ts";
export * from "../model/lists.ts";
export * from "../model/moves.ts";
export * from "../model/nearest.ts";
export * from "../model/paths.ts";
export * from "../model/place.ts";

export type { Answer, AskOptions, Overlay, Query } from "../model/query.ts";
export type { InputSchema } from "../model/schema.ts";
export * from "../model/settings.ts";
export * from "../model/source.ts";
export * from "../model/splices.ts";
export * from "../model/symbols.ts";
export * from "../model/waiting.ts";
export * from "../model/words.ts";
export * from "./context.ts";
export * from "./define-route.ts";
export * from "./edits.ts";
export * from "./files.ts";
export * from "./hooks.ts";
export * from "./impact.ts";
export * from "./imports.ts";
export * from "./manifest.ts";
export * from "./modules.ts";
export * from "./references.ts";
export * from "./route.ts";
export * from "./route-module.ts";
export * from "./servers.ts";
export * from "./shared-modules.ts";
export * from "./symbols.ts";
export * from "./system.ts";
export * from "./tool.ts";
