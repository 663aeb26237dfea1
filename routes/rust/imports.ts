import path from "node:path";
import { type Context, groupBy, type ImportEdge, type ImportReader, remember, upwards } from "../../core/api/index.ts";
import { at, tomlOf } from "../shared/project-files.ts";
import { lineOfWord, spelledNames, wordsIn } from "../shared/spelled-names.ts";

/**
 * Paths, glob imports and `impl` blocks can tie any two files of a crate. So a file depends on its crate's root and on
 * those of the crates that it spells, a root on all its files, and a file on those whose names it spells.
 */
export function rustImports({ root, files }: { root: string; files: string[] }, ctx: Context): ImportReader {
  const manifests = new Set(
    files.filter((file) => path.basename(file) === "Cargo.toml").map((file) => path.dirname(file)),
  );
  const crateOf = (file: string) =>
    [...upwards(path.dirname(file), root)].find((folder) => manifests.has(folder)) ?? root;
  const crates = groupBy(
    files.filter((file) => file.endsWith(".rs")),
    crateOf,
  );
  const isRoot = (file: string) => /[\\/](lib|main)\.rs$/.test(file);
  /** Other crates and programs cannot use these. */
  const isLeaf = (file: string, crate: string) => /^(tests|examples|benches)[\\/]/.test(path.relative(crate, file));
  const names = new Map<string, string>();
  const nameOf = (crate: string) =>
    remember(names, crate, () => {
      const manifest = tomlOf(path.join(crate, "Cargo.toml"));
      return String(at(manifest, "lib", "name") ?? at(manifest, "package", "name")).replaceAll("-", "_");
    });
  return (source) => {
    const from = source.path;
    const [own, words] = [crateOf(from), wordsIn(ctx, source)];
    const usable = [...crates].flatMap(([crate, all]) =>
      crate === own || words.has(nameOf(crate))
        ? all.filter((to) => !isLeaf(to, crate) || (crate === own && isLeaf(from, own))).map((to) => ({ to, crate }))
        : [],
    );
    return usable.flatMap(({ to, crate }): ImportEdge[] => {
      const names = spelledNames(ctx, source, to);
      const [module = ""] = isRoot(to) ? [nameOf(crate)] : ctx.impact.moduleNames(to);
      const word = words.has(module) ? module : names[0]?.name;
      if (!word && !isRoot(to) && !(isRoot(from) && crate === own)) return [];
      return [{ from, to, line: lineOfWord(ctx, source, word), kind: "guess", names }];
    });
  };
}
