import path from "node:path";
import { parse } from "jsonc-parser/lib/esm/main.js";
import {
  type Context,
  groupBy,
  type ImportEdge,
  type ImportReader,
  isInside,
  remember,
  type Source,
} from "../../../core/api/index.ts";
import { pascalCase } from "../../components/names.ts";
import { at, textOf } from "../../shared/project-files.ts";
import { LIBRARY, Resolver } from "../links/resolver.ts";
import { Aliases, starOf } from "../move/aliases.ts";
import { Layout } from "../move/layout.ts";
import { type KindOf, resolved, stemOf } from "../move/resolution.ts";
import { scanSpecifiers, type WrittenSpecifier } from "./scan.ts";

type Targets = { files: string[]; isGuess?: boolean };

const scanned = new WeakMap<Source, WrittenSpecifier[]>();

/** Reads the imports of scripts and of Vue, Svelte and Astro components. */
export function scriptImports({ root, files }: { root: string; files: string[] }, ctx: Context): ImportReader {
  const lookup = new SpecifierLookup(ctx, root, files);
  const components = groupBy(
    files.filter((file) => file.endsWith(".vue")),
    (file) => pascalCase(path.basename(file, ".vue")),
  );
  return async (source) => {
    const from = source.path;
    const edges: ImportEdge[] = [];
    for (const { specifier, isPrefix, line, kind, names } of remember(scanned, source, () => scanSpecifiers(source))) {
      const found = isPrefix
        ? lookup.startingWith(specifier, from)
        : await lookup.find(specifier, from, kind === "text");
      for (const to of found.files)
        edges.push(found.isGuess ? { from, to, line, kind: "guess" } : { from, to, line, kind, names });
    }
    // Vue finds registered components by their tags, with no import.
    for (const { 1: tag = "", index } of from.endsWith(".vue") ? source.text.matchAll(/<([A-Z]\w*|\w+-[\w-]+)/g) : [])
      for (const to of components.get(pascalCase(tag)) ?? [])
        if (lookup.inOnePackage(from, to) && !edges.some((edge) => edge.to === to))
          edges.push({ from, to, line: source.positionAt(index).line, kind: "guess" });
    return edges;
  };
}

/** Finds the files that specifiers mean, cheapest way first. It goes by a list of files, which may hold deleted ones. */
class SpecifierLookup {
  private readonly known: Set<string>;
  private readonly resolver: Resolver;
  private readonly found = new Map<string, Promise<Targets>>();
  private aliases: Promise<Aliases> | undefined;
  private packages: Map<unknown, string[]> | undefined;
  private readonly kindOf: KindOf = (file) => (this.known.has(file) ? "file" : undefined);

  constructor(
    private readonly ctx: Context,
    private readonly root: string,
    private readonly files: string[],
  ) {
    this.known = new Set(files);
    this.resolver = new Resolver(ctx);
  }

  find(written: string, from: string, isText: boolean): Promise<Targets> {
    const specifier = written.replace(/\?.*/, "");
    const folder = path.dirname(from);
    const key = specifier.startsWith(".") ? path.resolve(folder, specifier) : `${folder}\0${specifier}`;
    return remember(this.found, `${isText}${key}`, async () => {
      const near = specifier.startsWith(".") ? this.at(key) : [];
      if (near.length > 0 || isText) return { files: near };
      const file = await this.resolver.resolve(specifier, from);
      if (file && file !== LIBRARY) return { files: withTwins(file, this.known) };
      return file || specifier.startsWith(".") ? { files: [] } : this.byAlias(specifier, folder);
    });
  }

  startingWith(prefix: string, from: string): Targets {
    const start = path.join(path.dirname(from), prefix);
    return { files: prefix.startsWith(".") ? this.files.filter((file) => file.startsWith(start)) : [] };
  }

  inOnePackage(file: string, other: string): boolean {
    return this.resolver.packageAround(path.dirname(file)) === this.resolver.packageAround(path.dirname(other));
  }

  private at(named: string): string[] {
    const file = resolved(this.kindOf, named, "module");
    const isSource =
      file && this.known.has(file) && !(this.ctx.files.readable(file) && this.ctx.search.isBuildOutput(file));
    return isSource ? withTwins(file, this.known) : [];
  }

  private async byAlias(specifier: string, folder: string): Promise<Targets> {
    this.aliases ??= Aliases.read(this.ctx, new Layout([], this.root), this.files);
    for (const { key, target } of (await this.aliases).from(folder)) {
      const star = starOf(key, specifier);
      const files = star === undefined ? [] : this.at(target.replace("*", () => star));
      if (files.length > 0) return { files };
    }
    // A package of the workspace whose build is not understood has its entry in a usual place, or may be any of its files.
    this.packages ??= groupBy(
      this.files.filter((file) => path.basename(file) === "package.json"),
      (file) => at(parse(textOf(file)), "name"),
    );
    const [name = ""] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
    const folders = this.packages.get(name)?.map((file) => path.dirname(file)) ?? [];
    const sources = folders.flatMap((one) => {
      const usual = ["src", "."].flatMap((inner) =>
        this.at(path.join(one, inner, specifier.slice(name.length) || "index")),
      );
      if (usual.length > 0 || /\.(s?css|json)$/.test(specifier)) return usual;
      const own = this.files.filter((file) => isInside(one, file) && /\.([cm]?[jt]sx?|vue|svelte)$/.test(file));
      const inSource = own.filter((file) => isInside(path.join(one, "src"), file));
      return (inSource.length > 0 ? inSource : own).filter((file) => !/\.(test|spec)\.|__tests__/.test(file));
    });
    // An alias that only a framework knows, such as `~/` or `$lib/`, is judged by the rest of its path.
    const rest = /^(?:[@~]|[$#~]\w+)(\/.+)/.exec(specifier)?.[1];
    const ending = rest && path.normalize(rest);
    const endsSo = (file: string) =>
      ending && [file, stemOf(file), stemOf(file).replace(/[\\/]index$/, "")].some((one) => one.endsWith(ending));
    return { files: ending ? this.files.filter(endsSo) : sources, isGuess: true };
  }
}

/** A script's importers depend on its type declarations too, and the other way round. */
function withTwins(file: string, known: Set<string>): string[] {
  const twin = /\.d\.[cm]?ts$/.test(file)
    ? file.replace(/\.d\.([cm]?)ts$/, ".$1js")
    : file.replace(/\.([cm]?)js$/, ".d.$1ts");
  return twin !== file && known.has(twin) ? [file, twin] : [file];
}
