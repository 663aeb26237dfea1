import { existsSync } from "node:fs";
import path from "node:path";
import { afterMoves, isInside, type Move, relativeTo, upwards } from "../../core/api/index.ts";
import { isFolder } from "../shared/folders.ts";

export const KEYWORDS = `False None True and as assert async await break class continue def del elif else except finally
  for from global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/);

/** A module, by its path without the extension, and the folder that an absolute import counted it from. */
export interface Module {
  path: string;
  root?: string;
}

/** How one file's imports find modules before a move, and how they must name them after it. */
export class Modules {
  private readonly oldRoots: string[];
  private readonly newRoots: string[];
  private readonly newFolder: string;

  constructor(
    private readonly file: string,
    private readonly moves: Move[],
    /** The folders that any file of the project can import from. */
    private readonly shared: string[],
    /** Whether a folder will hold an `__init__.py`. */
    willBePackage: (folder: string) => boolean,
  ) {
    this.newFolder = path.dirname(afterMoves(moves, file));
    this.oldRoots = [rootAbove(path.dirname(file), isPackage), ...shared];
    this.newRoots = [rootAbove(this.newFolder, willBePackage), ...shared.map((root) => afterMoves(moves, root))];
  }

  /** Nothing for a module from outside the project. A relative import may name one that has no source, and still counts. */
  find(name: string): Module | undefined {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const parts = name.slice(dots).split(".");
    if (dots > 0) return { path: path.join(path.dirname(this.file), ...Array(dots - 1).fill(".."), ...parts) };
    const holds = (test: (module: string) => unknown) => this.oldRoots.find((root) => test(path.join(root, ...parts)));
    const root = holds(fileOf) ?? holds(isFolder);
    return root === undefined ? undefined : { path: path.join(root, ...parts), root };
  }

  /** Whether a name that `find` does not know could be a moved module's, through an import hook or a change to the path. */
  mayBeMoved(name: string): boolean {
    const [top = "", ...inner] = name.split(".");
    if (top && fileOf(this.find(top)?.path ?? "") && this.spellsMoved(inner.join("."))) return true;
    const isIt = (module: string) => path.basename(module) === name.split(".")[0] && !isPackage(path.dirname(module));
    return this.moves.some(({ from }) => fileOf(moduleOf(from)) && isIt(moduleOf(from)));
  }

  /** Whether a dotted name has a moved file's or folder's name as a part. It spares the look at the disk. */
  spellsMoved(name: string): boolean {
    const parts = name.split(".");
    return this.moves.some(({ from }) => parts.includes(path.basename(moduleOf(from))));
  }

  /** Where the module lies after the move. */
  moved(module: string): string {
    const file = fileOf(module);
    return file ? moduleOf(afterMoves(this.moves, file)) : afterMoves(this.moves, module);
  }

  /** The absolute name of what was at `old.path` and will be at `target`. Empty for a root, and nothing if it has no name. */
  absolute(target: string, old: Module): string | undefined {
    const root = this.rootFor(target, old);
    return root === undefined ? undefined : dotted(root, target);
  }

  /** The name that a `from` needs, relative if it was and can still be. */
  source(target: string, old: Module, written: string): string | undefined {
    const dots = /^\.*/.exec(written)?.[0].length ?? 0;
    if (dots === 0) return this.absolute(target, old);
    const same = path.join(this.newFolder, ...Array(dots - 1).fill(".."), ...written.slice(dots).split("."));
    const folders = [...upwards(this.newFolder)];
    const stays = same === target && (this.newFolder === path.dirname(this.file) || !this.isRoot(folders[dots - 1]));
    if (stays) return written;
    const common = folders.findIndex((folder) => isInside(folder, target));
    // A relative import cannot climb out of its top-level package.
    if (this.isRoot(folders[common])) return this.absolute(target, old);
    const rest = dotted(folders[common] ?? "", target);
    return rest === undefined ? undefined : ".".repeat(common + 1) + rest;
  }

  private isRoot(folder: string | undefined): boolean {
    return folder === undefined || this.shared.some((root) => isInside(folder, afterMoves(this.moves, root)));
  }

  private rootFor(target: string, old: Module): string | undefined {
    const holding = this.newRoots.filter((root) => isInside(root, target)).sort((a, b) => b.length - a.length);
    const usual = old.root && afterMoves(this.moves, old.root);
    // A module that moves into a folder such as src/ is counted from there.
    const entered = holding.find((root) => this.shared.includes(root) && !isInside(root, old.path));
    if (usual && holding.includes(usual) && (!entered || entered.length <= usual.length)) return usual;
    return holding.find((root) => this.shared.includes(root)) ?? holding[0];
  }
}

/** A package comes before a module of the same name. */
export function fileOf(module: string): string | undefined {
  return ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].map((end) => path.normalize(module + end)).find(existsSync);
}

export function moduleOf(file: string): string {
  return file.replace(/([\\/]__init__)?\.pyi?$/, "");
}

export function isPackage(folder: string): boolean {
  return existsSync(path.join(folder, "__init__.py"));
}

/** The folder that holds the top-level package, or a script's own folder. */
export function rootAbove(folder: string, inPackage: (folder: string) => boolean): string {
  return [...upwards(folder)].find((above) => !inPackage(above)) ?? folder;
}

export function dotted(root: string, module: string): string | undefined {
  const parts = relativeTo(root, module).split("/").filter(Boolean);
  const isName = (part: string) => /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(part) && !KEYWORDS.includes(part);
  return parts.every(isName) ? parts.join(".") : undefined;
}
