import path from "node:path";
import { type ImportEdge, type ImportReader, remember, type Source } from "../../../core/api/index.ts";
import { moduleOf } from "../modules.ts";
import { sourceRoots } from "../source-roots.ts";
import { type FoundModule, ModuleIndex } from "./module-index.ts";
import { scanImports, type WrittenImport } from "./scan.ts";

const PROJECT_FILE = /[\\/](pyproject\.toml|setup\.(py|cfg)|pytest\.ini|tox\.ini)$/;

const scanned = new WeakMap<Source, WrittenImport[]>();

export function pythonImports({ root, files }: { root: string; files: string[] }): ImportReader {
  const projects = new Set([
    root,
    ...files.filter((file) => PROJECT_FILE.test(file)).map((file) => path.dirname(file)),
  ]);
  const roots = new Set(
    [...projects].flatMap((nearest) => [
      nearest,
      path.join(nearest, "src"),
      ...sourceRoots({ nearest, boundary: root }),
    ]),
  );
  const index = new ModuleIndex(root, files, (folder) => roots.has(folder));
  return (source) => {
    const from = source.path;
    const edges: ImportEdge[] = [];
    const loaded = new Map(index.packagesAbove(moduleOf(from)).map((module) => [module, 0]));
    for (const written of remember(scanned, source, () => scanImports(source)))
      for (const { module, isGuess, names } of targetsOf(index, written, path.dirname(from))) {
        const { line, inString } = written;
        const kind = inString ? "text" : isGuess ? "guess" : "value";
        for (const to of index.filesOf(module))
          edges.push({ from, to, line, kind, names: inString ? undefined : names });
        if (!inString && !loaded.has(path.dirname(module)))
          for (const above of index.packagesAbove(module)) remember(loaded, above, () => line);
      }
    const loads = [...loaded].flatMap(([module, line]) =>
      index.filesOf(module).map((to): ImportEdge => ({ from, to, line, kind: "load" })),
    );
    return [...edges, ...loads];
  };
}

function targetsOf(
  index: ModuleIndex,
  { module, form, names }: WrittenImport,
  folder: string,
): (FoundModule & Pick<ImportEdge, "names">)[] {
  const find = (name: string, bound?: ImportEdge["names"]) =>
    index.find(name, folder).map((one) => ({ ...one, names: bound }));
  if (form === "prefix") return index.startingWith(module, folder);
  if (form === "from") {
    const inner = names.map(({ name, ...bound }) =>
      name === "*" ? [] : find(module.endsWith(".") ? module + name : `${module}.${name}`, [{ ...bound, name: "*" }]),
    );
    // A package may bind a name of its own over that of a submodule.
    return [...inner.flat(), ...find(module, names)];
  }
  const starts = module.split(".").map((_, count, parts) => parts.slice(0, count + 1).join("."));
  if (form === "string")
    return starts.map((name) => (name ? find(name) : [])).findLast((found) => found.length > 0) ?? [];
  // `import a.b` binds `a`, and with it all that `a` declares.
  return (names[0]?.local === starts[0] ? starts : [module]).flatMap((name) => find(name, names));
}
