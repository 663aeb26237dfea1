import { type Dirent, type FSWatcher, lstatSync, readdirSync, type Stats } from "node:fs";
import path from "node:path";
import type { FileChange } from "../lsp/replies.ts";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import type { Scope } from "../model/scope.ts";
import { isOlderThan, isRacy, stampOf, statOf } from "../os/disk.ts";
import { isLibraryFolder } from "../os/libraries.ts";
import { Repository, standsApart } from "../os/repository.ts";

const MAX_FILES = 250_000;

/** An ignored folder or another checkout up to this size may hold generated code, and is followed. A larger one is a library. */
const MAX_IGNORED_ENTRIES = 2000;

interface Folder {
  /** Stamps by file name. A watched file needs none until events are lost, and has the `Listed` of its folder instead. */
  files: Map<string, string | Listed>;
  folders: Set<string>;
  /** Nothing in a checkout that is no part of the workspace. */
  checkout: Checkout | undefined;
  subtree: IgnoredSubtree | undefined;
  watcher: FSWatcher | undefined;
  inode: number | undefined;
}

/** When a folder was first listed. Another folder may take its place, with files as old as its own. */
interface Listed {
  at: number;
  inode: number | undefined;
}

/** An ignored folder or another checkout, with all below it. */
interface IgnoredSubtree {
  top: string;
  entries: number;
}

/** The root or a repository in it, with what git last said that it ignores. */
interface Checkout {
  repository: Repository;
  ignored: Set<string>;
  stamp: string;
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
  private readonly checkouts = new Map<string, Checkout>();
  /** The checkouts that git was asked about during this refresh. */
  private readonly asked = new Set<Checkout>();
  private changes: FileChange[] = [];
  /** The files of the first listing are no changes, since nobody has seen the tree without them. */
  private isFirst = true;

  constructor(
    private readonly scope: Scope,
    private readonly watch: (folder: string) => FSWatcher | undefined,
  ) {}

  /** Looks at paths that are known to have been touched, or at everything, and at the entries of `folders`. */
  refresh(touched: Iterable<string> | "all", folders: string[]): FileChange[] {
    this.isFirst = this.folders.size === 0;
    this.asked.clear();
    if (touched === "all") this.visitFolder(this.scope.root);
    else for (const file of touched) this.touch(file);
    for (const folder of folders) if (this.folders.has(folder)) this.lookInto(folder);
    for (const link of [...this.links]) this.visit(link, false);
    if (!this.isFirst) this.reviewLibraries();
    this.reviewIgnored();
    const changes = this.changes.splice(0);
    return this.isFirst ? [] : changes;
  }

  /** Nothing for a file that is not followed, or that belongs to another checkout. */
  standing(file: string): "source" | "ignored" | undefined {
    const folder = this.folders.get(path.dirname(file));
    if (!folder?.checkout || !folder.files.has(path.basename(file))) return undefined;
    return folder.subtree || folder.checkout.ignored.has(file) ? "ignored" : "source";
  }

  /** The root, which may be a plain folder, and the repositories in it that are part of the workspace. */
  repositories(): Repository[] {
    return [...this.checkouts.values()].map(({ repository }) => repository);
  }

  folderPaths(): string[] {
    return [...this.folders.keys()];
  }

  follows(file: string): boolean {
    return this.folders.has(path.dirname(file));
  }

  sources(under: string, matches: (file: string) => boolean): string[] {
    const found: string[] = [];
    for (const [folderPath, folder] of this.folders) {
      if (folder.subtree || !isInside(under, folderPath)) continue;
      const prefix = path.join(folderPath, path.sep);
      for (const name of folder.files.keys()) {
        const file = prefix + name;
        if (!this.links.has(file) && !folder.checkout?.ignored.has(file) && matches(file)) found.push(file);
      }
    }
    return found.sort();
  }

  unwatch(): void {
    for (const folder of this.folders.values()) folder.watcher?.close();
  }

  /** A folder's name makes it a library only near a route's files, so each that comes or goes may change that. */
  private reviewLibraries(): void {
    const around = new Set(
      this.changes.flatMap((change) => (change.type === "changed" ? [] : path.dirname(change.path))),
    );
    if (around.size === 0) return;
    const names = new Set(this.scope.libraries.flatMap(({ folders }) => folders));
    for (const folder of [...this.skipped, ...this.folders.keys()]) {
      if (!names.has(path.basename(folder))) continue;
      if ([...around].some((one) => isInside(one, folder) || isInside(folder, one))) this.visit(folder, false);
    }
  }

  /** Git is asked after the listing, so that it has seen every file that the tree has. */
  private reviewIgnored(): void {
    const outdated = new Set<Checkout | undefined>();
    for (const { path: file, type } of this.changes) {
      const folder = this.folders.get(path.dirname(file));
      if (!folder?.subtree && (type === "created" || path.basename(file) === ".gitignore"))
        outdated.add(folder?.checkout);
    }
    for (const [root, checkout] of this.checkouts) {
      const isRestamped = checkout.stamp !== checkout.repository.stamp();
      if (!this.isFirst && !isRestamped && !outdated.has(checkout)) continue;
      const before = checkout.ignored;
      this.askGit(checkout);
      const differs = (one: string) => one.endsWith(path.sep) && before.has(one) !== checkout.ignored.has(one);
      if ([...before, ...checkout.ignored].some(differs)) this.visitFolder(root);
      // What git tracks is no library, whatever its folder's name.
      else if (isRestamped) for (const folder of [...this.skipped]) this.visit(folder, false);
    }
  }

  private askGit(checkout: Checkout): void {
    const stamp = checkout.repository.stamp();
    Object.assign(checkout, { ignored: checkout.repository.ignoredPaths(), stamp });
    this.asked.add(checkout);
  }

  private checkoutAt(root: string): Checkout {
    const repository = new Repository(root, this.scope.git);
    return remember(this.checkouts, root, () => ({ repository, ignored: new Set<string>(), stamp: "" }));
  }

  /** A scan names the subfolders that changed too, so they are passed over unless this one has become another kind. */
  private lookInto(folderPath: string): void {
    const { files, folders, checkout, subtree } = this.folders.get(folderPath) as Folder;
    const entries = entriesOf(folderPath);
    const isCheckout = this.checkouts.has(folderPath) || (!checkout && subtree?.top === folderPath);
    const reshapes = this.scope.libraryMarkers.some((name) => entries.has(name)) || entries.has(".git") !== isCheckout;
    if (reshapes && folderPath !== this.scope.root) this.visitFolder(folderPath);
    else
      for (const name of new Set([...entries.keys(), ...files.keys(), ...folders])) {
        const file = path.join(folderPath, name);
        if (!(this.folders.has(file) && entries.get(name)?.isDirectory())) this.visit(file, false, entries);
      }
  }

  private touch(file: string): void {
    const name = path.basename(file);
    const reshapes = name === ".git" || this.scope.libraryMarkers.includes(name);
    this.skipped.delete(file);
    if (reshapes && this.follows(file)) this.visitFolder(path.dirname(file));
    else this.visit(file, true);
  }

  /** Where case is ignored, only the folder's `entries` tell that a name has been respelled. */
  private visit(file: string, touched: boolean, entries?: Map<string, Dirent>): void {
    const parent = this.folders.get(path.dirname(file));
    const name = path.basename(file);
    if (!parent || name === ".git") return;
    const own = entries?.has(name) === false ? undefined : lstatOf(file);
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
    if (known === undefined) this.count(parent.subtree, 1);
  }

  private visitFolder(folderPath: string, stats = statOf(folderPath)): void {
    const parent = folderPath === this.scope.root ? undefined : this.folders.get(path.dirname(folderPath));
    const known = this.folders.get(folderPath);
    parent?.folders.add(path.basename(folderPath));
    const outer = parent?.subtree ? undefined : parent?.checkout;
    // A new folder may be ignored and huge, so git is asked before it is listed.
    if (outer && !known && !this.skipped.has(folderPath) && !this.asked.has(outer)) this.askGit(outer);
    const ignored = outer?.ignored.has(folderPath + path.sep) === true;
    const isLibrary = parent && isLibraryFolder(this.scope, folderPath, () => parent.checkout?.repository);
    if (isLibrary || (ignored && this.skipped.has(folderPath))) {
      this.skip(folderPath);
      return;
    }
    // The watch comes before the listing, so that nothing falls between them. It is renewed since the folder may be a new one.
    const watcher = this.watch(folderPath);
    const listed = { at: Date.now(), inode: stats?.ino };
    const entries = entriesOf(folderPath);
    const nested = parent !== undefined && entries.has(".git");
    const isApart = nested && (ignored || !outer || standsApart(this.scope.root, folderPath));
    const startsCheckout = !parent || (nested && !isApart);
    // A folder that has ceased to be a repository falls under the rules of the one around it.
    if (!startsCheckout && this.checkouts.delete(folderPath) && outer) outer.stamp = "";
    const own = known?.subtree?.top === folderPath ? known.subtree : { top: folderPath, entries: 0 };
    const subtree = parent?.subtree ?? (ignored || isApart ? own : undefined);
    if (subtree && this.skipped.has(folderPath)) {
      watcher?.close();
      this.skip(folderPath);
      return;
    }
    this.skipped.delete(folderPath);
    known?.watcher?.close();
    const folder: Folder = {
      files: known?.files ?? new Map(),
      folders: known?.folders ?? new Set(),
      checkout: startsCheckout ? this.checkoutAt(folderPath) : isApart ? undefined : parent.checkout,
      subtree,
      watcher,
      inode: listed.inode,
    };
    this.folders.set(folderPath, folder);
    if (!known && parent) this.changes.push({ path: folderPath, type: "created", folder: true });
    if (!known && subtree) this.count(subtree, 0);
    const prefix = path.join(folderPath, path.sep);
    for (const name of known ? new Set([...entries.keys(), ...known.files.keys(), ...known.folders]) : entries.keys()) {
      if (!this.folders.has(folderPath)) return;
      if (known || !watcher || name === ".git" || !entries.get(name)?.isFile())
        this.visit(prefix + name, false, entries);
      else {
        folder.files.set(name, listed);
        if (!this.isFirst) this.changes.push({ path: prefix + name, type: "created" });
        this.count(subtree, 1);
      }
    }
  }

  private count(subtree: IgnoredSubtree | undefined, files: number): void {
    this.size += files;
    if (subtree && ++subtree.entries > MAX_IGNORED_ENTRIES) this.skip(subtree.top);
    if (this.size > MAX_FILES)
      throw new HspError(
        `${this.scope.root} holds more than ${MAX_FILES} files that are not ignored. Start in one project, or set LSP_ROOT to it.`,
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
    if (parent.subtree) parent.subtree.entries--;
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
    this.checkouts.delete(folderPath);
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
