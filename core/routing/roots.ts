import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { ServerEntry } from "../api/route.ts";
import { remember } from "../model/lists.ts";
import { fileMatcher, isInside, upwards } from "../model/paths.ts";
import { listing, statOf } from "../os/disk.ts";
import { type IgnoreRules, isIgnored, withIgnoreFiles } from "../os/ignores.ts";
import { isShared } from "../os/platform.ts";
import type { Listings } from "./listings.ts";

/** These come before other markers, so that a project's config is found without knowing any route. */
const CONFIG_MARKERS = [".hsp", ".hsprc", ".hsprc.yaml", ".hsprc.yml", ".hsprc.json"];

/** Finds boundaries and marked folders. It remembers what it saw on disk, so one serves one call only. */
export class Roots {
  private readonly boundaries = new Map<string, string>();
  private readonly names = new Map<string, Set<string>>();
  private readonly found = new Map<string[], Map<string, string[]>>();

  constructor(
    /** The folders that the agent works in. */
    private readonly workspaces: string[],
    /** LSP_PROJECT_MARKERS. */
    private readonly ownMarkers: string[],
    private readonly routeMarkers: () => string[],
    private readonly listings?: Listings,
  ) {}

  /** The nearest repository or worktree. Outside any, the workspace or the marked project around it. */
  boundaryOf(folder: string): string {
    return remember(this.boundaries, folder, () => {
      const isWorkspace = this.workspaces.includes(folder);
      if (this.isRepository(folder)) return folder;
      if (!isWorkspace && this.workspaces.some((workspace) => isInside(workspace, folder)))
        return this.boundaryOf(path.dirname(folder));
      // A home folder under version control is not a project.
      const around = [...upwards(folder)].filter((above) => above === folder || !isInside(above, homedir()));
      const repository = around.find((above) => this.isRepository(above));
      if (repository && !ignoredBy(repository, folder)) return repository;
      const inner = repository ? around.slice(0, around.indexOf(repository)) : around;
      const marked = (markers: string[]) => inner.find((above) => !isShared(above) && this.holds(above, markers));
      return marked(CONFIG_MARKERS) ?? marked([...this.ownMarkers, ...this.routeMarkers()]) ?? folder;
    });
  }

  /** The folders from this one up to its boundary that hold one of the markers, nearest first. */
  marked(folder: string, markers: string[]): string[] {
    if (markers.length === 0) return [];
    return remember(
      remember(this.found, markers, () => new Map()),
      folder,
      () => {
        const above = folder === this.boundaryOf(folder) ? [] : this.marked(path.dirname(folder), markers);
        return this.holds(folder, markers) ? [folder, ...above] : above;
      },
    );
  }

  /** Whether a server's `when` holds for files in the folder. */
  meets(folder: string, conditions: ServerEntry["when"]): boolean {
    const met = ({ file, contains }: { file: string; contains?: string }) =>
      this.marked(folder, [file]).some((above) =>
        this.matching(above, file).some(
          (found) => !contains || (statOf(found)?.isFile() && readFileSync(found, "utf8").includes(contains)),
        ),
      );
    return !conditions || conditions.some(met);
  }

  private holds(folder: string, markers: string[]): boolean {
    return markers.some((marker) => this.matching(folder, marker).length > 0);
  }

  private matching(folder: string, marker: string): string[] {
    const inside = (name: string) => path.join(folder, name);
    if (/[*?{[]/.test(marker)) return [...this.namesIn(folder)].map(inside).filter(fileMatcher([marker]));
    return (marker.includes("/") ? existsSync(inside(marker)) : this.namesIn(folder).has(marker))
      ? [inside(marker)]
      : [];
  }

  /** Without listings that outlast the call, a single look is cheaper than a listing. */
  private isRepository(folder: string): boolean {
    return this.listings ? this.namesIn(folder).has(".git") : existsSync(path.join(folder, ".git"));
  }

  private namesIn(folder: string): Set<string> {
    return remember(this.names, folder, () => this.listings?.of(folder) ?? new Set(listing(folder)));
  }
}

/** A project unpacked in an ignored folder is no part of the repository around it. */
function ignoredBy(repository: string, folder: string): boolean {
  let rules: IgnoreRules = [];
  return [...upwards(folder, repository)].reverse().some((current) => {
    if (isIgnored(rules, current, true)) return true;
    rules = withIgnoreFiles(current, rules);
    return false;
  });
}
