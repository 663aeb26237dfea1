import path from "node:path";
import { type Context, groupBy, type ImportEdge, type ImportReader } from "../../core/api/index.ts";
import { textOf } from "../shared/project-files.ts";
import { lineOfWord, spelledNames } from "../shared/spelled-names.ts";

/** A file depends on each file of the packages that it imports, and of its own. */
export function goImports({ files }: { files: string[] }, ctx: Context): ImportReader {
  const packages = groupBy(
    files.filter((file) => file.endsWith(".go")),
    (file) => path.dirname(file),
  );
  const modules = files
    .filter((file) => path.basename(file) === "go.mod")
    .map((file) => ({ folder: path.dirname(file), name: /^module\s+"?([^\s"]+)/m.exec(textOf(file))?.[1] }));
  const isTest = (file: string) => file.endsWith("_test.go");
  return (source) => {
    const from = source.path;
    const statements = source.text.matchAll(/^import\s*(?:\([^)]*\)|.*)/gm);
    const imported = [...statements].flatMap(({ 0: statement, index: start }) =>
      [...statement.matchAll(/"([^"]+)"/g)].flatMap(({ 1: written = "", index }) => {
        const folders = modules.flatMap(({ folder, name }) =>
          name && `${written}/`.startsWith(`${name}/`) ? path.join(folder, written.slice(name.length)) : [],
        );
        const { line } = source.positionAt(start + index);
        return folders
          .flatMap((folder) => packages.get(folder)?.filter((to) => !isTest(to)) ?? [])
          .map((to): ImportEdge => ({ from, to, line, kind: "value", names: spelledNames(ctx, source, to) }));
      }),
    );
    const siblings = packages.get(path.dirname(from))?.filter((to) => to !== from && (isTest(from) || !isTest(to)));
    return [
      ...imported,
      ...(siblings ?? []).map((to): ImportEdge => {
        const names = spelledNames(ctx, source, to);
        return { from, to, line: lineOfWord(ctx, source, names[0]?.name), kind: "guess", names };
      }),
    ];
  };
}
