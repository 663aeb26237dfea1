import type { SharedModules } from "../core/api/index.ts";
import { definitionsOf, symbolAt, symbolFrom } from "./symbols/at-place.ts";
import { declarationsIn, holdAgainstSyntax } from "./symbols/declarations.ts";
import { symbolsOnLine } from "./symbols/on-line.ts";
import { resolveSpot, resolveSymbol } from "./symbols/resolve.ts";
import { ancestorsOf, baseListsIn, basesOf, ownerOf, relatedMethods } from "./symbols/type-hierarchy.ts";

/** Works out what a name means in any route's language, from its server's answers, conventions and queries. */
export default {
  symbol: resolveSymbol,
  spot: resolveSpot,
  symbolAt,
  definitions: definitionsOf,
  from: symbolFrom,
  onLine: symbolsOnLine,
  declaredIn: declarationsIn,
  bases: basesOf,
  baseLists: baseListsIn,
  ancestors: ancestorsOf,
  owner: ownerOf,
  relatedMethods,
  holdAgainstSyntax,
} satisfies SharedModules["symbols"];
