import type { SharedModules } from "../core/api/index.ts";
import { explainedByMissingPackages } from "./checkers/missing-packages.ts";
import { check } from "./checkers/run.ts";
import { checkWithoutServer } from "./checkers/without-server.ts";

/** Gives diagnostics from the command-line checkers that any route's manifest lists, and failing those from its grammar. */
export default { check, checkWithoutServer, explainedByMissingPackages } satisfies SharedModules["checkers"];
