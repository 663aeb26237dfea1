import { existsSync } from "node:fs";
import path from "node:path";
import { createPathsMatcher, getTsconfig, type TsConfigResult } from "get-tsconfig";
import { parse } from "jsonc-parser/lib/esm/main.js";
import { type Context, isInside, relativeTo } from "../../../core/api/index.ts";
import type { Import, ModuleText } from "../../shared/modules/model.ts";
import { at, textOf } from "../../shared/project-files.ts";
import { LIBRARY, Resolver } from "../links/resolver.ts";

const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
/** Bundlers' usual names for the source folder, which need no entry in a tsconfig.json. */
const USUAL_ALIAS = /^([@~]|\$lib)(\/|$)/;

/** Goes from specifiers to files and back. It knows the one file that is about to be made. */
export class Specifiers {
  planned: string | undefined;
  private readonly resolver: Resolver;
  private readonly configs = new Map<string, unknown>();

  constructor(private readonly ctx: Context) {
    this.resolver = new Resolver(ctx);
  }

  async resolve(specifier: string, from: string): Promise<string | undefined> {
    const { planned } = this;
    const named = this.pathsFor(specifier, from);
    if (planned && named.some((one) => [stemOf(one), path.join(one, "index")].includes(stemOf(planned))))
      return planned;
    let file = await this.resolver.resolve(specifier, from);
    for (const one of file ? [] : named) file ??= await this.resolver.resolve(relative(from, one), from);
    return file === LIBRARY ? undefined : file;
  }

  /** Nothing if the target lies in another package, which no specifier of the examples' kind lets the file reach. */
  async spell(from: ModuleText, target: string, examples: Import[]): Promise<string | undefined> {
    const isNear = (file: string, other: string) => path.dirname(file) === path.dirname(other);
    const code = examples.filter((one) => one.target && EXTENSION.test(one.target));
    const example = code.find((one) => isNear(one.file, one.target ?? "") === isNear(from.file, target)) ?? code[0];
    const withPath = code.find(({ specifier }) => isRelative(specifier));
    const named = (like: Import | undefined) => {
      const ending = this.endingFor(from, target, like);
      return ending || !/[\\/]index$/.test(stemOf(target)) ? stemOf(target) + ending : path.dirname(target);
    };
    if (example && !isRelative(example.specifier)) {
      const parts = example.specifier.split("/");
      for (let count = 0; count <= parts.length; count++) {
        const prefix = parts
          .slice(0, count)
          .map((part) => `${part}/`)
          .join("");
        const folders = this.pathsFor(`${prefix}_`, from.file).map(path.dirname);
        const folder = folders.find(
          (one) => isInside(one, target) && isInside(one, example.target ?? "") && one !== named(example),
        );
        const spelled = folder && prefix + relativeTo(folder, named(example));
        if (spelled && (await this.resolve(spelled, from.file)) === target) return spelled;
      }
    }
    const [own, other] = [from.file, target].map((file) => this.resolver.packageAround(path.dirname(file)));
    const crosses = code.some(
      (one) =>
        isRelative(one.specifier) &&
        this.resolver.packageAround(path.dirname(one.target ?? "")) === other &&
        one.file === from.file,
    );
    return own === other || crosses ? relative(from.file, named(withPath)) : undefined;
  }

  async relocated({ specifier, file, target }: Import, to: string): Promise<string> {
    if (path.dirname(file) === path.dirname(to)) return specifier;
    if (isRelative(specifier)) return relative(to, path.resolve(path.dirname(file), specifier));
    return !target || (await this.resolve(specifier, to)) === target ? specifier : relative(to, stemOf(target));
  }

  isEntry(file: string): boolean {
    const root = this.resolver.packageAround(path.dirname(file));
    const manifest = root && this.manifestAround(file);
    if (!root || (!["main", "module", "exports"].some((key) => at(manifest, key)) && at(manifest, "private")))
      return false;
    const subpaths = Object.keys(at(manifest, "exports") ?? {}).filter(
      (key) => key.startsWith("./") && !key.includes("*"),
    );
    const entries = [".", ...subpaths].flatMap((subpath) => this.resolver.entriesOf(root, subpath));
    return entries.some((entry) => stemOf(entry) === stemOf(file) || this.resolver.sourceOf(entry) === file);
  }

  isModule(file: string): boolean {
    return (
      /\.(m[jt]s|tsx?|cts|jsx)$/.test(file) ||
      (!file.endsWith(".cjs") && at(this.manifestAround(file), "type") === "module")
    );
  }

  configOf(file: string): TsConfigResult | undefined {
    try {
      const found = (name: string) => getTsconfig(path.dirname(file), name, this.configs);
      return found("tsconfig.json") ?? found("jsconfig.json") ?? undefined;
    } catch {
      // The server reports a broken configuration itself.
      return undefined;
    }
  }

  /** The paths that a specifier may stand for, whether or not a file is there. */
  private pathsFor(specifier: string, from: string): string[] {
    if (isRelative(specifier)) return [path.resolve(path.dirname(from), specifier)];
    const config = this.configOf(from);
    const mapped = ((config && createPathsMatcher(config)?.(specifier)) || []).map((one) => path.resolve(one));
    const root = this.resolver.packageAround(path.dirname(from)) ?? this.ctx.root;
    if (specifier.startsWith("#")) return [...mapped, ...this.resolver.entriesOf(root, specifier).slice(0, -1)];
    const [, alias] = USUAL_ALIAS.exec(specifier) ?? [];
    const folder = path.join(root, existsSync(path.join(root, "src")) ? "src" : "", alias === "$lib" ? "lib" : "");
    return alias ? [...mapped, path.join(folder, specifier.slice(alias.length))] : mapped;
  }

  private endingFor({ file, isLive }: ModuleText, target: string, like: Import | undefined): string {
    const own = path.extname(target);
    const compiled = own.replace(/tsx?$/, "js");
    if (/^\.[cm]/.test(own) && !like?.specifier.endsWith("ts")) return compiled;
    if (like && EXTENSION.test(like.specifier)) return /\.[cm]?tsx?$/.test(like.specifier) ? own : compiled;
    // An import of a folder or a package shows nothing of how files are named.
    if (like && !like.isType && (isLive || like.target?.includes(path.basename(like.specifier)))) return "";
    const options = this.configOf(file)?.config.compilerOptions;
    if (/\.[cm]?jsx?$/.test(file)) return isLive ? own : "";
    if (options?.allowImportingTsExtensions || options?.rewriteRelativeImportExtensions || !options)
      return options || at(this.manifestAround(file), "type") === "module" ? own : "";
    return /^node(1|2|next)/i.test(options.module ?? "") && !/^node10/i.test(options.module ?? "") ? compiled : "";
  }

  private manifestAround(file: string): unknown {
    const root = this.resolver.packageAround(path.dirname(file));
    return root && parse(textOf(path.join(root, "package.json")));
  }
}

export function stemOf(file: string): string {
  return file.replace(EXTENSION, "");
}

function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier);
}

function relative(from: string, to: string): string {
  const written = relativeTo(path.dirname(from), to) || ".";
  return isRelative(written) ? written : `./${written}`;
}
