import path from "node:path";

/** How a path finds its file: as an import, as a stylesheet's import, as a URL, or as a path on disk. */
export type Lookup = "module" | "style" | "url" | "disk";

export type KindOf = (file: string) => "file" | "folder" | undefined;

const MODULE_EXTENSIONS = [
  ".ts",
  ".tsx",
  ".js",
  ".jsx",
  ".d.ts",
  ".mts",
  ".cts",
  ".mjs",
  ".cjs",
  ".json",
  ".vue",
  ".svelte",
  ".node",
];
const STYLE_EXTENSIONS = [".scss", ".sass", ".less", ".styl", ".css"];
/** By the extension that an import spells: those of the sources that compile to it. */
const SOURCES: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".jsx", ".d.ts"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};

/** The file that an absolute path means. A folder only on disk, or if its package.json says what to load. */
export function resolved(kindOf: KindOf, named: string, lookup: Lookup): string | undefined {
  if (lookup === "disk" && kindOf(named)) return named;
  const file = candidates(named, lookup).find((one) => kindOf(one) === "file");
  const isPackage = lookup === "module" && kindOf(path.join(named, "package.json"));
  return isPackage && (!file || path.dirname(file) === named) ? named : file;
}

function candidates(named: string, lookup: Lookup): string[] {
  if (lookup === "url") return [named];
  const index = path.join(named, "index");
  if (lookup === "style") {
    const files = [named, ...[named, index].flatMap((stem) => STYLE_EXTENSIONS.map((extension) => stem + extension))];
    return files.flatMap((file) => [file, path.join(path.dirname(file), `_${path.basename(file)}`)]);
  }
  const sources = (SOURCES[path.extname(named)] ?? []).map((extension) => stemOf(named) + extension);
  return [
    named,
    ...sources,
    ...[named, index].flatMap((stem) => MODULE_EXTENSIONS.map((extension) => stem + extension)),
  ];
}

/** Ways to name a moved file, starting with the way in which `named` named it: whole, as its output, by its stem or by its folder. */
export function spellings(named: string, from: string, to: string, lookup: Lookup): string[] {
  const asOutput =
    stemOf(to) + (Object.keys(SOURCES).find((key) => SOURCES[key]?.includes(extensionOf(to))) ?? extensionOf(to));
  const isFolder = path.dirname(from) === named;
  const hasExtension =
    named === from || (!isFolder && stemOf(named) !== named && unmarked(stemOf(named)) === unmarked(stemOf(from)));
  const isOutput = extensionOf(named) in SOURCES && (named !== from || extensionOf(from) !== extensionOf(to));
  // Node adds neither .mjs nor .cjs by itself.
  const needsExtension = /\.[cm][jt]s$/.test(to) && extensionOf(from) !== extensionOf(to);
  const ways = hasExtension
    ? [...(isOutput ? [stemOf(to) + extensionOf(named), asOutput] : []), to]
    : [...(needsExtension ? [] : [...(isFolder ? [path.dirname(to)] : []), stemOf(to)]), asOutput, to];
  return lookup === "style" && !path.basename(named).startsWith("_") ? [...ways.map(unmarked), ...ways] : ways;
}

/** Without the underscore that marks a Sass partial. */
function unmarked(file: string): string {
  return path.join(path.dirname(file), path.basename(file).replace(/^_/, ""));
}

export function extensionOf(file: string): string {
  return /\.d\.[cm]?ts$/.exec(file)?.[0] ?? path.extname(file);
}

export function stemOf(file: string): string {
  return file.slice(0, file.length - extensionOf(file).length);
}
