import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { parseDocument } from "yaml";
import { defineRoute, type Project, upwards } from "../core/api/index.ts";
import { at, textOf } from "./shared/project-files.ts";

export default defineRoute({
  configure: (project) => (hasDependencies(project) ? { servers: { buf: { withheld: "" } } } : {}),
});

/** Whether each module that the lock files name is in buf's cache, so that it has nothing to fetch. */
function hasDependencies({ nearest, root, env }: Project): boolean {
  const caches = env.XDG_CACHE_HOME ?? env.LOCALAPPDATA ?? path.join(homedir(), ".cache");
  const modules = path.join(env.BUF_CACHE_DIR ?? path.join(caches, "buf"), "v3", "modules");
  return [...upwards(nearest, root)]
    .flatMap((folder) => at(parseDocument(textOf(path.join(folder, "buf.lock"))).toJS(), "deps") ?? [])
    .every((locked) => {
      // Version 1 spells a module's name in three parts.
      const parts = ["name", "remote", "owner", "repository", "commit"].map((key) => String(at(locked, key) ?? ""));
      return ["b5", "shake256"].some((digest) => existsSync(path.join(modules, digest, ...parts)));
    });
}
