import { remember, someOf } from "../model/lists.ts";
import { relativeTo, upwards } from "../model/paths.ts";
import { stampOf, statOf } from "../os/disk.ts";
import { mainWorktree, superproject } from "../os/repository.ts";
import { type Digests, digestOf } from "../os/setup/digests.ts";
import { type Grant, GrantFiles } from "../os/setup/grant-files.ts";
import type { Stamps } from "../os/stamps.ts";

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

/** What a user's grants allow in a project. */
export class Grants extends GrantFiles {
  private readonly digests = new Map<string, string>();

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

  private grantOf(folder: string, stamps?: Stamps): Grant | undefined {
    return this.read(folder, "project", stamps) ?? this.read(mainWorktree(folder, stamps), "project", stamps);
  }
}

/** Why something of the project's may not run. */
export function whyUntrusted({ state, changes, runsBuilds }: Trust): string {
  if (state === "untrusted")
    return runsBuilds ? "only this project's builds are trusted" : "this project is not trusted";
  return `${state === "changed" ? someOf(changes, 2) : "it"} changed after this project was trusted`;
}
