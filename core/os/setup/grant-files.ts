import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { HspError } from "../../model/errors.ts";
import { isMap } from "../../model/merge.ts";
import { writeAtomically } from "../atomic-write.ts";
import { readJson, statOf } from "../disk.ts";
import type { Stamps } from "../stamps.ts";
import type { Digests } from "./digests.ts";

/** What `hsp trust` recorded. */
export interface Grant {
  version: 1;
  path: string;
  /** The project's configuration and packs. A change to any voids the grant. */
  files: Digests;
  /** The project's own programs. A change to one stops only that one. The stamp saves hashing it again. */
  programs: Record<string, { digest: string; stamp: string }>;
}

/** A project's own grant, or one that lets builds run in every project below a folder. The latter records no files. */
type GrantKind = "project" | "folder";

/** The grants of one user, one file for each project. */
export class GrantFiles {
  constructor(private readonly stateFolder: string) {}

  grant(grant: Grant, kind: GrantKind = "project"): void {
    this.read(grant.path, kind);
    writeAtomically(this.fileOf(grant.path, kind), `${JSON.stringify(grant, null, 1)}\n`, { fsync: true });
  }

  /** Whether there was a grant. */
  revoke(folder: string, kind: GrantKind): boolean {
    const known = this.read(folder, kind) !== undefined;
    rmSync(this.fileOf(folder, kind), { force: true });
    return known;
  }

  protected read(folder: string | undefined, kind: GrantKind, stamps?: Stamps): Grant | undefined {
    const file = folder && this.fileOf(folder, kind);
    if (!file || !(stamps?.stat(file) ?? statOf(file))) return undefined;
    const saved = readJson(file);
    if (isMap(saved) && saved.version === 1 && isMap(saved.files) && isMap(saved.programs))
      return saved as unknown as Grant;
    throw new HspError(
      `The trust record ${file} is damaged, or in a format other than version 1. Upgrade HSP, or delete it and run \`hsp trust\` again.`,
    );
  }

  private fileOf(folder: string, kind: GrantKind): string {
    const name = `${hash("sha256", folder).slice(0, 32)}.json`;
    return path.join(this.stateFolder, "trust", kind === "folder" ? `folder-${name}` : name);
  }
}
