import path from "node:path";
import { groupBy, isInside, relativeTo, remember, upwards } from "../../../core/api/index.ts";
import { moduleOf } from "../modules.ts";

/** The standard library's modules whose names projects often give to scripts of their own. */
const STANDARD = new Set(
  `abc argparse array ast asyncio base64 calendar cmd code codecs collections concurrent configparser contextlib copy csv
  dataclasses datetime decimal email enum fractions functools gc glob gzip hashlib html http importlib inspect io itertools
  json keyword locale logging math mimetypes multiprocessing numbers operator os pathlib pickle platform pprint profile queue
  random re secrets select shutil signal site socket sqlite3 ssl stat statistics string struct subprocess sys tempfile
  textwrap threading time timeit token tokenize trace traceback types typing unittest urllib uuid warnings weakref xml
  zipfile`.split(/\s+/),
);

/** A module by its path without the extension. `isGuess` if it is found only once its folder is put on the path. */
export type FoundModule = { module: string; isGuess: boolean };

/** Finds a checkout's modules by dotted name, without a look at the disk. */
export class ModuleIndex {
  private readonly byPath: Map<string, string[]>;
  private readonly packages: Set<string>;
  private readonly above = new Map<string, string[]>();
  private readonly byName = new Map<string, { root: string; module: string }[]>();

  constructor(
    private readonly top: string,
    files: string[],
    /** The folders that a project's settings put on the path. */
    private readonly isSourceRoot: (folder: string) => boolean,
  ) {
    const sources = files.filter((file) => /\.pyi?$/.test(file));
    this.byPath = groupBy(sources, moduleOf);
    this.packages = new Set(sources.filter((file) => /[\\/]__init__\.pyi?$/.test(file)).map(moduleOf));
    for (const module of this.byPath.keys())
      for (const root of upwards(path.dirname(module), path.dirname(top)))
        if (root === top || (!this.packages.has(root) && (isInside(top, root) || this.packages.has(top))))
          remember(this.byName, relativeTo(root, module).replaceAll("/", "."), () => []).push({ root, module });
  }

  /** A module's source and its stub. */
  filesOf(module: string): string[] {
    return this.byPath.get(module) ?? [];
  }

  /** The packages that run before a module does. */
  packagesAbove(module: string): string[] {
    return remember(this.above, module, () => {
      const above = [...upwards(path.dirname(module), this.top)];
      const end = above.findIndex((folder) => !this.packages.has(folder));
      return end < 0 ? above : above.slice(0, end);
    });
  }

  find(name: string, folder: string): FoundModule[] {
    if (name.startsWith(".")) {
      const dots = name.search(/[^.]|$/);
      const module = path.join(folder, "../".repeat(dots - 1), name.slice(dots).replaceAll(".", "/"), ".");
      return this.byPath.has(module) ? [{ module, isGuess: false }] : [];
    }
    const all = this.byName.get(name);
    if (!all) return [];
    const [head = ""] = name.split(".");
    const near = all.filter(({ root }) => isInside(root, folder));
    const isInstalled = ({ root }: { root: string }) =>
      this.packages.has(path.join(root, head)) || this.isSourceRoot(root);
    const far = near.length > 0 || STANDARD.has(head) ? [] : all;
    const installed = far.filter(isInstalled);
    const sure = [...near, ...installed];
    return (sure.length > 0 ? sure : far).map(({ module }) => ({ module, isGuess: sure.length === 0 }));
  }

  /** The modules whose names begin so. */
  startingWith(prefix: string, folder: string): FoundModule[] {
    const cut = prefix.lastIndexOf(".");
    return this.find(prefix.slice(0, cut) || ".", folder).flatMap(({ module: parent }) => {
      const start = `${parent}${path.sep}${prefix.slice(cut + 1)}`;
      return [...this.byPath.keys()].flatMap((module) => (module.startsWith(start) ? { module, isGuess: true } : []));
    });
  }
}
