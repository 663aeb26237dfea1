import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { createPathsMatcher, getTsconfig, type TsConfigResult } from "get-tsconfig";
import { type Context, isInside, remember, upwards } from "../../../core/api/index.ts";

interface PackageJson extends Record<string, unknown> {
  name?: string;
}

export const LIBRARY = "library";

const ENDINGS = ["", ".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts"];
const COMPILED_ENDING = /(\.d)?\.[cm]?[jt]sx?$/;
const BUILD_FOLDER = /^(dist|build|out|lib)(\/(esm?|cjs|types|commonjs))?\//;
const MAY_BE_BUILT = /\.d\.[cm]?ts$|(^|\/)(dist|build|out|lib)\/.*\.[cm]?js$/;
const DEPENDENCIES = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/** Finds the source file that a specifier means, also where it leads to a package's build folder. Lives for one call. */
export class Resolver {
  private readonly resolved = new Map<string, Promise<string | undefined>>();
  private readonly packages = new Map<string, PackageJson>();
  private readonly configs = new Map<string, unknown>();
  private readonly packageFolders = new Map<string, string>();
  private manifests: Promise<string[]> | undefined;

  constructor(private readonly ctx: Context) {}

  /** A file, `LIBRARY`, or nothing if it cannot be told. */
  resolve(specifier: string, from: string): Promise<string | undefined> {
    const folder = path.dirname(from);
    return remember(this.resolved, `${folder}\0${specifier}`, async () => {
      if (/^\.\.?(\/|$)/.test(specifier)) return this.fileAt(path.resolve(folder, specifier));
      if (isBuiltin(specifier) || /^(node|bun|npm|jsr|https?):/.test(specifier)) return LIBRARY;
      const config = this.configOf(folder);
      const aliased = (config && createPathsMatcher(config)?.(specifier)) || [];
      return aliased.map((one) => this.fileAt(one)).find(Boolean) ?? this.inPackage(specifier, folder);
    });
  }

  /** The source that a file in a build folder is compiled from. Either may be missing on disk. */
  sourceOf(built: string): string | undefined {
    const output = this.foldersAbove(path.dirname(built)).findLast((one) =>
      BUILD_FOLDER.test(`${path.basename(one)}/`),
    );
    const root = this.packageAround(path.dirname(built)) ?? (output && path.dirname(output));
    if (!root) return undefined;
    const config = this.configOf(root);
    const { outDir, declarationDir, rootDir = "src" } = config?.config.compilerOptions ?? {};
    const base = config ? path.dirname(config.path) : root;
    const inner = path.relative(root, built).replaceAll(path.sep, "/");
    const outputs = [declarationDir, outDir].flatMap((one) => (one ? path.resolve(base, one) : []));
    const rests = [
      ...outputs.filter((output) => isInside(output, built)).map((output) => path.relative(output, built)),
      ...(BUILD_FOLDER.test(inner) ? [inner.replace(BUILD_FOLDER, "")] : []),
    ];
    const sources = rests.flatMap((rest) => [path.resolve(base, rootDir, rest), path.join(root, "src", rest)]);
    return sources.map((one) => this.withEnding(one.replace(COMPILED_ENDING, ""))).find((one) => one && one !== built);
  }

  /** The folder of the nearest package.json. */
  packageAround(folder: string): string | undefined {
    const find = () => this.foldersAbove(folder).find((one) => existsSync(path.join(one, "package.json"))) ?? "";
    return remember(this.packageFolders, folder, find) || undefined;
  }

  /** The files that a package.json names for a subpath such as `.` or `./cart`, under every condition. */
  entriesOf(root: string, subpath: string): string[] {
    const manifest = this.packageIn(root);
    const map = subpath.startsWith("#") ? manifest.imports : manifest.exports;
    const entries = typeof map === "object" && map ? Object.entries(map) : [];
    const targets = entries.some(([key]) => /^[.#]/.test(key))
      ? entries.flatMap(([key, target]) => {
          const [head = "", tail] = key.split("*");
          const fits = tail === undefined ? key === subpath : subpath.startsWith(head) && subpath.endsWith(tail);
          const middle = subpath.slice(head.length, subpath.length - (tail?.length ?? 0));
          return fits ? leavesOf(target).map((leaf) => leaf.replaceAll("*", () => middle)) : [];
        })
      : leavesOf(subpath === "." ? map : undefined);
    const plain =
      subpath === "."
        ? [...leavesOf([manifest.module, manifest.main, manifest.types, manifest.typings]), "index"]
        : [subpath];
    return [...targets, ...plain].map((target) => path.resolve(root, target));
  }

  private fileAt(target: string): string | undefined {
    const file = this.withEnding(target) ?? this.withEnding(target.replace(COMPILED_ENDING, ""));
    if (file && this.ctx.files.isLibrary(file)) return LIBRARY;
    if (!file) return existsSync(path.join(target, "package.json")) ? this.entryOf(target, ".") : this.sourceOf(target);
    if (this.ctx.files.readable(file) && this.ctx.search.isBuildOutput(file)) return this.sourceOf(file);
    return (MAY_BE_BUILT.test(this.ctx.display(file)) && this.sourceOf(file)) || file;
  }

  private entryOf(root: string, subpath: string): string | undefined {
    const entries = this.entriesOf(root, subpath).filter((entry) => entry !== root);
    const files = entries.flatMap((entry) => this.fileAt(entry) ?? []);
    return files.find((file) => !/\.d\.[cm]?ts$/.test(file)) ?? files[0];
  }

  private withEnding(stem: string): string | undefined {
    if (!existsSync(path.dirname(stem))) return undefined;
    const candidates = [stem, path.join(stem, "index")].flatMap((one) => ENDINGS.map((ending) => one + ending));
    const file = candidates.find((one) => existsSync(one) && !this.ctx.files.isFolder(one));
    return file && this.ctx.files.realPath(file);
  }

  private async inPackage(specifier: string, folder: string): Promise<string | undefined> {
    const own = this.packageAround(folder);
    if (specifier.startsWith("#")) return own && this.entryOf(own, specifier);
    const [name = ""] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
    const above = this.foldersAbove(folder);
    const installed = above.map((one) => path.join(one, "node_modules", name)).find((one) => existsSync(one));
    const linked = installed && this.ctx.files.realPath(installed);
    if (linked && this.ctx.files.isLibrary(path.join(linked, "package.json"))) return LIBRARY;
    this.manifests ??= this.ctx.files
      .list(this.ctx.files.checkout(folder))
      .then((files) => files.filter((file) => path.basename(file) === "package.json"));
    const root = linked ?? (await this.manifests).map(path.dirname).find((one) => this.packageIn(one).name === name);
    if (root) return this.entryOf(root, `.${specifier.slice(name.length)}`);
    // A name that no package.json lists may be a bundler's alias for a folder.
    const isListed = above.some((one) =>
      DEPENDENCIES.some((key) => Object.hasOwn(this.packageIn(one)[key] ?? {}, name)),
    );
    return isListed ? LIBRARY : undefined;
  }

  private packageIn(folder: string): PackageJson {
    return remember(this.packages, folder, () => {
      try {
        return JSON.parse(this.ctx.files.readable(path.join(folder, "package.json"))?.text ?? "{}") ?? {};
      } catch {
        // A broken manifest names no files, and what is imported through it stays a doubt.
        return {};
      }
    });
  }

  private foldersAbove(folder: string): string[] {
    return [...upwards(folder, this.ctx.files.checkout(folder))];
  }

  private configOf(folder: string): TsConfigResult | undefined {
    try {
      return (
        getTsconfig(folder, "tsconfig.json", this.configs) ??
        getTsconfig(folder, "jsconfig.json", this.configs) ??
        undefined
      );
    } catch {
      // The server reports a broken configuration itself.
      return undefined;
    }
  }
}

function leavesOf(target: unknown): string[] {
  if (typeof target === "string") return [target];
  return typeof target === "object" && target ? Object.values(target).flatMap(leavesOf) : [];
}
