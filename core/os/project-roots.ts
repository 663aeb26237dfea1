import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { remember } from "../model/lists.ts";
import { fileMatcher, isInside, upwards } from "../model/paths.ts";
import { isRacy, listing, stampOf, statOf, textOf } from "./disk.ts";
import { gitOutside } from "./git.ts";
import { isShared } from "./platform.ts";
import { isRepository, Repository, standsApart } from "./repository.ts";

/** These come before other markers, so that a project's config is found without knowing any route. */
const CONFIG_MARKERS = [".hsp", ".hsprc", ".hsprc.yaml", ".hsprc.yml", ".hsprc.json"];
const MAX_KEPT_NAMES = 30_000;

/** Finds boundaries and marked folders. It remembers what it saw on disk, so one serves one call only. */
export class Roots {
  private readonly boundaries = new Map<string, string>();
  private readonly trees = new Map<string, string>();
  private readonly names = new Map<string, Set<string>>();
  private readonly found = new Map<string[], Map<string, string[]>>();

  constructor(
    /** The folders that the agent works in. */
    private readonly workspaces: string[],
    /** LSP_PROJECT_MARKERS. */
    private readonly ownMarkers: string[],
    private readonly routeMarkers: () => string[],
    private readonly cache = new FolderCache(),
  ) {}

  /** The nearest repository or worktree. Outside any, the workspace or the marked project around it. */
  boundaryOf(folder: string): string {
    return remember(this.boundaries, folder, () => {
      const isWorkspace = this.workspaces.includes(folder);
      if (isRepository(folder)) return folder;
      if (!isWorkspace && this.workspaces.some((workspace) => isInside(workspace, folder)))
        return this.boundaryOf(path.dirname(folder));
      // A home folder under version control is not a project.
      const around = [...upwards(folder)].filter((above) => above === folder || !isInside(above, homedir()));
      const repository = around.find(isRepository);
      // A project unpacked in an ignored folder is no part of the repository around it.
      if (repository && !this.repositoryAt(repository).ignores(folder)) return repository;
      const inner = repository ? around.slice(0, around.indexOf(repository)) : around;
      const marked = (markers: string[]) => inner.find((above) => !isShared(above) && this.holds(above, markers));
      return marked(CONFIG_MARKERS) ?? marked([...this.ownMarkers, ...this.routeMarkers()]) ?? folder;
    });
  }

  /** The top of the workspace's tree that the folder is part of. Ignored clones and other worktrees are trees of their own. */
  treeOf(folder: string): string {
    const own = this.boundaryOf(folder);
    return remember(this.trees, own, () => {
      const isAround = (top: string) => top !== own && isInside(top, own);
      if (!isRepository(own) || !this.workspaces.some((workspace) => isAround(this.boundaryOf(workspace)))) return own;
      const outer = this.boundaryOf(path.dirname(own));
      const top = this.treeOf(outer);
      return standsApart(top, own) || this.repositoryAt(outer).ignores(own) ? own : top;
    });
  }

  repositoryAt(boundary: string): Repository {
    return remember(
      this.cache.repositories,
      boundary,
      () => new Repository(boundary, gitOutside([boundary, ...this.workspaces])),
    );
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
  meets(folder: string, conditions: { file: string; contains?: string }[] | undefined): boolean {
    const met = ({ file, contains }: { file: string; contains?: string }) =>
      this.marked(folder, [file]).some((above) =>
        this.matching(above, file).some((found) => !contains || textOf(found).includes(contains)),
      );
    return !conditions || conditions.some(met);
  }

  private holds(folder: string, markers: string[]): boolean {
    return markers.some((marker) => this.matching(folder, marker).length > 0);
  }

  matching(folder: string, marker: string): string[] {
    const inside = (name: string) => path.join(folder, name);
    if (/[*?{[]/.test(marker)) return [...this.namesIn(folder)].map(inside).filter(fileMatcher([marker]));
    return (marker.includes("/") ? existsSync(inside(marker)) : this.namesIn(folder).has(marker))
      ? [inside(marker)]
      : [];
  }

  private namesIn(folder: string): Set<string> {
    return remember(this.names, folder, () => this.cache.namesIn(folder));
  }
}

/** What outlasts a call. All of it is held against the disk whenever it is used. */
export class FolderCache {
  readonly repositories = new Map<string, Repository>();
  private readonly listings = new LRUCache<string, Set<string>>({
    maxSize: MAX_KEPT_NAMES,
    sizeCalculation: (names) => names.size + 10,
  });

  namesIn(folder: string): Set<string> {
    const stats = statOf(folder);
    const key = `${stampOf(stats)} ${folder}`;
    if (isRacy(stats)) return new Set(listing(folder));
    const names = this.listings.get(key) ?? new Set(listing(folder));
    // An empty one may be a listing that failed.
    if (names.size > 0) this.listings.set(key, names);
    return names;
  }
}
