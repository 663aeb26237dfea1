import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { HspError } from "../model/errors.ts";
import { remember, someOf } from "../model/lists.ts";
import { isMap } from "../model/merge.ts";
import { relativeTo, upwards } from "../model/paths.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { type Digests, digestOf } from "../os/digests.ts";
import { stampOf, statOf } from "../os/disk.ts";
import { readJson } from "../os/json.ts";
import { mainWorktree, superproject } from "../os/repository.ts";
import type { Stamps } from "../os/stamps.ts";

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

export interface Trust {
  state: "trusted" | "untrusted" | "changed";
  /** Whether the project's build scripts, plugins and toolchain settings may run. */
  runsBuilds: boolean;
  /** What the grant covers, while it holds. */
  files: Digests;
  /** The files that differ from the grant. */
  changes: string[];
  /** Whether a program in the project may run. One that a command names by its path need not have been recorded. */
  allows(program: string, named: boolean): boolean;
}

export const UNTRUSTED: Trust = { state: "untrusted", runsBuilds: false, files: {}, changes: [], allows: () => false };

/** The grants of one user, one file for each project. */
export class Grants {
  private readonly digests = new Map<string, string>();

  constructor(private readonly stateFolder: string) {}

  /** A linked worktree without a grant of its own shares its repository's, for as long as the same files match. */
  trustOf(folder: string, files: () => Digests, stamps: Stamps): Trust {
    const grant = this.grantOf(folder, stamps);
    const withoutGrant = { ...UNTRUSTED, runsBuilds: this.buildsAllowedBy(folder, stamps) !== undefined };
    if (!grant) return withoutGrant;
    const now = files();
    const changes = Object.keys({ ...grant.files, ...now }).filter((name) => grant.files[name] !== now[name]);
    if (changes.length > 0) return { ...withoutGrant, state: "changed", changes };
    const allows = (program: string, named: boolean) => {
      const known = grant.programs[relativeTo(folder, program)];
      const stamp = stampOf(statOf(program));
      if (!known) return named;
      return known.stamp === stamp || known.digest === remember(this.digests, stamp, () => digestOf(program));
    };
    return { state: "trusted", runsBuilds: true, files: now, changes, allows };
  }

  /** The granted folder above a project, or the trusted superproject of a submodule. */
  buildsAllowedBy(folder: string, stamps?: Stamps): string | undefined {
    const above = [folder, mainWorktree(folder, stamps) ?? []].flat().flatMap((start) => [...upwards(start)]);
    const granted = above.find((one) => this.read(one, "folder", stamps));
    const outer = granted ? undefined : superproject(folder, stamps);
    return outer ? (this.grantOf(outer, stamps)?.path ?? this.buildsAllowedBy(outer, stamps)) : granted;
  }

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

  private grantOf(folder: string, stamps?: Stamps): Grant | undefined {
    return this.read(folder, "project", stamps) ?? this.read(mainWorktree(folder, stamps), "project", stamps);
  }

  private read(folder: string | undefined, kind: GrantKind, stamps?: Stamps): Grant | undefined {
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

/** Why something of the project's may not run. */
export function whyUntrusted({ state, changes, runsBuilds }: Trust): string {
  if (state === "untrusted")
    return runsBuilds ? "only this project's builds are trusted" : "this project is not trusted";
  return `${state === "changed" ? someOf(changes, 2) : "it"} changed after this project was trusted`;
}
