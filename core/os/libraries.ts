import { existsSync } from "node:fs";
import path from "node:path";
import { fileMatcher, upwards } from "../model/paths.ts";
import type { Scope } from "../model/scope.ts";
import { listing } from "./disk.ts";
import type { Repository } from "./repository.ts";

/**
 * Whether a folder holds installed or built code. A name such as `_build` means that only in the projects of a route
 * that lists it: beside that route's files, or else below or just above them, provided that git tracks nothing in it.
 */
export function isLibraryFolder(scope: Scope, folder: string, repository: () => Repository | undefined): boolean {
  if (scope.libraryMarkers.some((name) => existsSync(path.join(folder, name)))) return true;
  const owners = scope.libraries.filter(({ folders }) => folders.includes(path.basename(folder)));
  if (owners.length === 0) return false;
  const isSign = fileMatcher(owners.flatMap(({ signs }) => signs));
  const entries = (one: string) => listing(one).map((name) => path.join(one, name));
  const showsRoute = (one: string) => entries(one).some(isSign);
  if (showsRoute(path.dirname(folder))) return true;
  const isInProject = [...upwards(folder, scope.root)].some(showsRoute) || entries(folder).some(showsRoute);
  return isInProject && !repository()?.tracks(folder);
}
