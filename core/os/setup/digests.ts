import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { HspError } from "../../model/errors.ts";
import { relativeTo } from "../../model/paths.ts";
import { realPath } from "../disk.ts";
import type { Stamps } from "../stamps.ts";

const MAX_FILES = 5000;

/** By path from the project's folder, the hash of the content. */
export type Digests = Record<string, string>;

/** Hashes files, and all that lies in folders, through links. `skip` names subfolders to leave out. */
export function digestTrees(project: string, tops: string[], stamps: Stamps, skip: string[] = []): Digests {
  const digests = new Map<string, string>();
  const visit = (file: string, above: string[]) => {
    const stats = stamps.stat(file);
    if (stats?.isFile()) digests.set(relativeTo(project, file), digestOf(file));
    if (digests.size > MAX_FILES)
      throw new HspError(`${above[0]} holds over ${MAX_FILES} files, too many to trust. Move what HSP does not need.`);
    if (!stats?.isDirectory() || above.includes(realPath(file))) return;
    for (const entry of stamps.list(file))
      if (!skip.includes(path.basename(entry))) visit(entry, [...above, realPath(file)]);
  };
  for (const top of tops) visit(top, []);
  return Object.fromEntries(digests);
}

export function digestOf(file: string): string {
  return hash("sha256", readFileSync(file));
}
