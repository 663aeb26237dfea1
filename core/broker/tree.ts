import { type Dirent, type FSWatcher, lstatSync, readdirSync, type Stats } from "node:fs";
import path from "node:path";
import { HspError } from "../model/errors.ts";
import { isInside } from "../model/paths.ts";
import type { FileChange } from "../model/query.ts";
import type { Scope } from "../model/scope.ts";
import { isOlderThan, isRacy, stampOf, statOf } from "../os/disk.ts";
import { type IgnoreRules, isIgnored, withIgnoreFiles } from "../os/ignores.ts";

const MAX_FILES = 250_000;

/** An ignored folder or nested repository up to this size may hold generated code, and is followed. A larger one is a library. */
const MAX_ASIDE_ENTRIES = 2000;

interface Folder {
  /** Stamps by file name. A watched file needs none until events are lost, and has the `Listed` of its folder instead. */
  files: Map<string, string | Listed>;
  folders: Set<string>;
  rules: IgnoreRules;
  aside: Aside | undefined;
  watcher: FSWatcher | undefined;
  inode: number | undefined;
}

/** When a folder was first listed. Another folder may take its place, with files as old as its own. */
interface Listed {
  at: number;
  inode: number | undefined;
}

/** An ignored folder or a nested repository, with all below it. */
interface Aside {
  top: string;
  nested: boolean;
  entries: number;
}

/** What is known of the files under a root. Looking at a path again yields what has changed there. */
export class Tree {
  /** Folders that are neither followed nor searched. */
  readonly skipped = new Set<string>();
  /** Links to files, whose targets can change with no event here. */
  readonly links = new Set<string>();
  /** Links to folders, which are not followed. */
  readonly folderLinks = new Set<string>();
  size = 0;
  private readonly folders = new Map<string, Folder>();
  private changes: FileChange[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly watch: (folder: string) => FSWatcher | undefined,
  ) {}

  /** Looks at paths that are known to have been touched, or at everything. */
  refresh(touched: Iterable<string> | "all"): FileChange[] {
    if (touched === "all") this.visitFolder(this.scope.root);
    else for (const file of touched) this.touch(file);
    for (const link of [...this.links]) this.visit(link, false);
    return this.changes.splice(0);
  }

  /** Nothing for a file that is not followed, or that belongs to a nested repository. */
  standing(file: string): "source" | "ignored" | undefined {
    const folder = this.folders.get(path.dirname(file));
    if (!folder?.files.has(path.basename(file)) || folder.aside?.nested) return undefined;
    return folder.aside || isIgnored(folder.rules, file, false) ? "ignored" : "source";
  }

  follows(file: string): boolean {
    return this.folders.has(path.dirname(file));
  }

  sources(under: string, matches: (file: string) => boolean): string[] {
    const found: string[] = [];
    for (const [folderPath, folder] of this.folders) {
      if (folder.aside || !isInside(under, folderPath)) continue;
      for (const name of folder.files.keys()) {
        const file = path.join(folderPath, name);
        if (matches(file) && !this.links.has(file) && !isIgnored(folder.rules, file, false)) found.push(file);
      }
    }
    return found.sort();
  }

  unwatch(): void {
    for (const folder of this.folders.values()) folder.watcher?.close();
  }

  private touch(file: string): void {
    const name = path.basename(file);
    const reshapes = name === ".gitignore" || name === ".git" || this.scope.libraryMarkers.includes(name);
    this.skipped.delete(file);
    if (reshapes && this.follows(file)) this.visitFolder(path.dirname(file));
    else this.visit(file, true);
  }

  private visit(file: string, touched: boolean): void {
    const parent = this.folders.get(path.dirname(file));
    const name = path.basename(file);
    if (!parent || name === ".git") return;
    const own = lstatOf(file);
    const stats = own?.isSymbolicLink() ? statOf(file) : own;
    if (!stats?.isFile()) this.forgetFile(parent, file);
    if (stats !== own && stats?.isDirectory()) this.folderLinks.add(file);
    else this.folderLinks.delete(file);
    if (own?.isDirectory()) {
      this.visitFolder(file, own);
      return;
    }
    if (parent.folders.has(name)) this.forgetFolder(file);
    if (!stats?.isFile()) return;
    if (stats !== own) this.links.add(file);
    const known = parent.files.get(name);
    const stamp = stampOf(stats);
    const same =
      typeof known === "object" ? known.inode === parent.inode && isOlderThan(stats, known.at) : known === stamp;
    parent.files.set(name, isRacy(stats) ? "racy" : stamp);
    if (same && !touched) return;
    this.changes.push({ path: file, type: known === undefined ? "created" : "changed" });
    if (known === undefined) this.count(parent.aside, 1);
  }

  private visitFolder(folderPath: string, stats = statOf(folderPath)): void {
    const parent = folderPath === this.scope.root ? undefined : this.folders.get(path.dirname(folderPath));
    const known = this.folders.get(folderPath);
    parent?.folders.add(path.basename(folderPath));
    const ignored = parent !== undefined && !parent.aside && isIgnored(parent.rules, folderPath, true);
    const isLibrary = parent && this.scope.libraryFolders.includes(path.basename(folderPath));
    if (isLibrary || (ignored && this.skipped.has(folderPath))) {
      this.skip(folderPath);
      return;
    }
    // The watch comes before the listing, so that nothing falls between them. It is renewed since the folder may be a new one.
    const watcher = this.watch(folderPath);
    const listed = { at: Date.now(), inode: stats?.ino };
    const entries = entriesOf(folderPath);
    const has = (name: string) => entries.has(name);
    const nested = parent !== undefined && has(".git");
    const startsAside = ignored || (nested && !parent.aside);
    const own = known?.aside?.top === folderPath ? known.aside : { top: folderPath, nested, entries: 0 };
    const aside = startsAside ? Object.assign(own, { nested }) : parent?.aside;
    if ((parent && this.scope.libraryMarkers.some(has)) || (aside && this.skipped.has(folderPath))) {
      watcher?.close();
      this.skip(folderPath);
      return;
    }
    this.skipped.delete(folderPath);
    known?.watcher?.close();
    const inherited = parent?.rules ?? [];
    const folder: Folder = {
      files: known?.files ?? new Map(),
      folders: known?.folders ?? new Set(),
      rules: aside ? [] : has(".git") || has(".gitignore") ? withIgnoreFiles(folderPath, inherited) : inherited,
      aside,
      watcher,
      inode: listed.inode,
    };
    this.folders.set(folderPath, folder);
    if (!known && parent) this.changes.push({ path: folderPath, type: "created", folder: true });
    if (!known && aside) this.count(aside, 0);
    const prefix = path.join(folderPath, path.sep);
    for (const name of known ? new Set([...entries.keys(), ...known.files.keys(), ...known.folders]) : entries.keys()) {
      if (!this.folders.has(folderPath)) return;
      if (known || !watcher || name === ".git" || !entries.get(name)?.isFile()) this.visit(prefix + name, false);
      else {
        folder.files.set(name, listed);
        this.changes.push({ path: prefix + name, type: "created" });
        this.count(aside, 1);
      }
    }
  }

  private count(aside: Aside | undefined, files: number): void {
    this.size += files;
    if (aside && ++aside.entries > MAX_ASIDE_ENTRIES) this.skip(aside.top);
    if (this.size > MAX_FILES)
      throw new HspError(
        `${this.scope.root} holds more than ${MAX_FILES} files that are not ignored. Set LSP_ROOT to a project, or name a file in one.`,
      );
  }

  /** The folder's files still exist, so their leaving the tree is no change. */
  private skip(folderPath: string): void {
    const before = this.changes.length;
    this.forgetFolder(folderPath);
    this.changes.length = before;
    this.folders.get(path.dirname(folderPath))?.folders.add(path.basename(folderPath));
    this.skipped.add(folderPath);
  }

  private forgetFile(parent: Folder, file: string): void {
    if (!parent.files.delete(path.basename(file))) return;
    this.links.delete(file);
    this.size--;
    if (parent.aside) parent.aside.entries--;
    this.changes.push({ path: file, type: "deleted" });
  }

  private forgetFolder(folderPath: string): void {
    this.skipped.delete(folderPath);
    this.folders.get(path.dirname(folderPath))?.folders.delete(path.basename(folderPath));
    const folder = this.folders.get(folderPath);
    if (!folder) return;
    for (const name of [...folder.files.keys()]) this.forgetFile(folder, path.join(folderPath, name));
    for (const name of [...folder.folders]) this.forgetFolder(path.join(folderPath, name));
    folder.watcher?.close();
    this.folders.delete(folderPath);
    this.changes.push({ path: folderPath, type: "deleted", folder: true });
  }
}

function lstatOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder that is gone, or closed to this user, counts as empty. */
function entriesOf(folder: string): Map<string, Dirent> {
  try {
    return new Map(readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry]));
  } catch {
    return new Map();
  }
}
