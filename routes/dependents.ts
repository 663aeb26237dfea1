import type { SharedModules } from "../core/api/index.ts";
import { dependentsOf, touchedNames } from "./dependents/dependents.ts";
import { importGraph } from "./dependents/import-graph.ts";

/** Reads from the text of any route's files what depends on what, with the route's own import reader where it has one. */
export default { dependents: dependentsOf, touchedNames, importGraph } satisfies SharedModules["dependents"];
