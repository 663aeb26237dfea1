import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { defineRoute } from "../core/api/index.ts";
import { at, tomlOf } from "./shared/project-files.ts";

export default defineRoute({
  configure: ({ root }) => (hasDependencies(root) ? { servers: { gleam: { withheld: "" } } } : {}),
});

/** Whether the lock file is up to date and all its packages are unpacked, so that Gleam has nothing to fetch. */
function hasDependencies(root: string): boolean {
  const config = tomlOf(path.join(root, "gleam.toml"));
  const wanted = ["dependencies", "dev-dependencies", "dev_dependencies"].flatMap((key) =>
    Object.entries(config[key] ?? {}),
  );
  if (wanted.length === 0) return true;
  const { requirements = {}, packages = [] } = tomlOf(path.join(root, "manifest.toml"));
  const unpacked = at(tomlOf(path.join(root, "build", "packages", "packages.toml")), "packages");
  const isLocked = ([name, source]: [string, unknown]) =>
    typeof source === "string"
      ? at(requirements, name, "version") === source
      : isDeepStrictEqual(at(requirements, name), source);
  const isUnpacked = (entry: unknown) =>
    at(entry, "source") === "local" || at(unpacked, String(at(entry, "name"))) === at(entry, "version");
  return (
    wanted.length === Object.keys(requirements ?? {}).length &&
    wanted.every(isLocked) &&
    [packages].flat().every(isUnpacked)
  );
}
