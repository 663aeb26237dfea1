import path from "node:path";
import { parse } from "jsonc-parser/lib/esm/main.js";
import type { Node } from "web-tree-sitter";
import { type Context, remember, upwards } from "../../../core/api/index.ts";
import { at, textOf } from "../../shared/project-files.ts";
import type { Layout } from "./layout.ts";

const BUNDLER_CONFIG =
  /^\.?(vite|vitest|webpack|rollup|rspack|rsbuild|svelte|astro|nuxt|next|vue|craco|babel)\b.*\.[cm]?[jt]s$/;

/** Leads from a specifier to an absolute path. Both hold one `*`, or neither does. */
export interface Alias {
  key: string;
  target: string;
}

/** The ways in which a specifier that is not relative can lead to the project's own files. */
export class Aliases {
  private readonly byFolder = new Map<string, Alias[]>();
  private readonly manifests = new Map<string, unknown>();
  /** The workspace's packages, which any file may import by name. */
  private readonly packages: Alias[] = [];
  private readonly bundlers = new Map<string, Alias[]>();

  private constructor(private readonly layout: Layout) {}

  static async read(ctx: Context, layout: Layout, files: string[]): Promise<Aliases> {
    const aliases = new Aliases(layout);
    for (const file of files) {
      const [folder, name] = [path.dirname(file), path.basename(file)];
      if (name === "package.json" && !ctx.files.isLibrary(file)) aliases.addPackage(folder);
      if (!BUNDLER_CONFIG.test(name) || !ctx.files.readable(file) || !ctx.files.route(file)?.grammar) continue;
      const own = await ctx.syntax.parse(file, (root) => bundlerAliases(root, folder));
      if (name.startsWith("svelte.")) own.push(...withSubpaths("$lib", path.join(folder, "src", "lib")));
      remember(aliases.bundlers, folder, () => []).push(...own);
    }
    return aliases;
  }

  /** Those that hold in a folder, the nearest settings first and the most specific of each first. */
  from(folder: string): Alias[] {
    return [...[...upwards(folder, this.layout.checkout)].flatMap((one) => this.setIn(one)), ...this.packages];
  }

  /** The same once the files have moved, by their targets of today. */
  afterwardsFrom(folder: string): Alias[] {
    const { layout } = this;
    return [
      ...[...upwards(folder, layout.checkout)].flatMap((one) => this.setIn(layout.origin(one))),
      ...this.packages,
    ];
  }

  /** Whether a specifier names a package that is installed or declared. */
  isDependency(folder: string, specifier: string): boolean {
    const [name = ""] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
    const fields = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    return [...upwards(folder, this.layout.checkout)].some(
      (one) =>
        this.layout.before(path.join(one, "node_modules", name)) ||
        fields.some((field) => at(this.manifestIn(one), field, name)),
    );
  }

  private setIn(folder: string): Alias[] {
    return remember(this.byFolder, folder, () => {
      const settings = this.layout.settingsIn(folder);
      const manifest = this.manifestIn(folder);
      const isWebRoot = this.bundlers.has(folder) || (manifest && this.layout.before(path.join(folder, "index.html")));
      return bySpecificity([
        ...settings.flatMap((one) => one.paths),
        ...(this.bundlers.get(folder) ?? []),
        ...mapped(folder, at(manifest, "imports"), (key) => key),
        ...settings.flatMap(({ baseUrl }) => (baseUrl ? { key: "*", target: path.join(baseUrl, "*") } : [])),
        ...(isWebRoot
          ? [".", "public", "static"].map((one) => ({ key: "/*", target: path.join(folder, one, "*") }))
          : []),
      ]);
    });
  }

  private addPackage(folder: string): void {
    const [name, exports] = [at(this.manifestIn(folder), "name"), at(this.manifestIn(folder), "exports")];
    if (typeof name !== "string") return;
    if (!exports) this.packages.push(...withSubpaths(name, folder));
    const hasSubpaths = typeof exports === "object" && Object.keys(exports ?? {})[0]?.startsWith(".");
    this.packages.push(
      ...bySpecificity(mapped(folder, hasSubpaths ? exports : { ".": exports }, (key) => name + key.slice(1))),
    );
  }

  private manifestIn(folder: string): unknown {
    return remember(this.manifests, folder, () => parse(textOf(path.join(folder, "package.json"))));
  }
}

/** What the `*` of a pattern stands for in a text. Empty if it has none, and nothing if they do not match. */
export function starOf(pattern: string, text: string): string | undefined {
  const [head = "", tail] = pattern.split("*");
  if (tail === undefined) return pattern === text ? "" : undefined;
  const fits = text.length > head.length + tail.length && text.startsWith(head) && text.endsWith(tail);
  return fits ? text.slice(head.length, text.length - tail.length) : undefined;
}

function bySpecificity(aliases: Alias[]): Alias[] {
  const rank = ({ key }: Alias) => (key.includes("*") ? key.indexOf("*") : Number.MAX_SAFE_INTEGER);
  return aliases.toSorted((one, other) => rank(other) - rank(one));
}

function withSubpaths(key: string, target: string): Alias[] {
  return [
    { key, target },
    { key: `${key}/*`, target: path.join(target, "*") },
  ];
}

/** A package's `imports` or `exports`, with the targets of all conditions. */
function mapped(folder: string, map: unknown, keyOf: (key: string) => string): Alias[] {
  const leaves = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(leaves);
  return Object.entries(map ?? {}).flatMap(([key, value]) =>
    leaves(value).flatMap((target) =>
      target.startsWith("./") ? { key: keyOf(key), target: path.join(folder, target) } : [],
    ),
  );
}

/** The configuration is never run, so a target is taken to be its strings, joined and counted from its folder. */
function bundlerAliases(root: Node, folder: string): Alias[] {
  const keyOf = (pair: Node | null) => pair?.childForFieldName("key")?.text.replace(/["']/g, "");
  const stringsIn = (node: Node | null | undefined) =>
    node?.descendantsOfType("string_fragment").map(({ text }) => text) ?? [];
  return root.descendantsOfType("pair").flatMap((pair) => {
    const object = pair.parent;
    const holder = object?.parent;
    const isEntry = (keyOf(holder ?? null) ?? holder?.childForFieldName("name")?.text) === "alias";
    const find = keyOf(pair) === "replacement" ? object?.namedChildren.find((one) => keyOf(one) === "find") : undefined;
    const key = isEntry ? keyOf(pair) : stringsIn(find?.childForFieldName("value"))[0];
    const parts = stringsIn(pair.childForFieldName("value"));
    if (!key || parts.length === 0) return [];
    return withSubpaths(key.replace(/\/\*?$|\$$/, ""), path.resolve(path.join(folder, ...parts).replace(/\*$/, "")));
  });
}
