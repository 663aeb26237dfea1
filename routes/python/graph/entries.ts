import path from "node:path";
import { type Context, type EntryPoint, relativeTo } from "../../../core/api/index.ts";
import { at, tomlOf } from "../../shared/project-files.ts";
import { moduleOf } from "../modules.ts";
import { ModuleIndex } from "./module-index.ts";

const SCRIPT_TABLES = [
  ["project", "scripts"],
  ["project", "gui-scripts"],
  ["tool", "poetry", "scripts"],
];

export function pythonEntries({ root, files }: { root: string; files: string[] }, ctx: Context): EntryPoint[] {
  const index = new ModuleIndex(root, files, () => true);
  const scripts = files
    .filter((file) => path.basename(file) === "pyproject.toml")
    .flatMap((file) =>
      SCRIPT_TABLES.flatMap((keys) => Object.entries(at(tomlOf(file), ...keys) ?? {})).flatMap(([name, target]) => {
        const [found] = index.find(String(target).replace(/:.*/, ""), path.dirname(file));
        return index.filesOf(found?.module ?? "").map((path): EntryPoint => ({ path, name, kind: "program" }));
      }),
    );
  const modules = files
    .filter((file) => file.endsWith(".py"))
    .flatMap((file): EntryPoint[] => {
      const module = moduleOf(file);
      const above = index.packagesAbove(module);
      const name = relativeTo(path.dirname(above.at(-1) ?? module), module).replaceAll("/", ".");
      if (name === "manage") return [{ path: file, name: "python manage.py", kind: "program" }];
      if (name.endsWith(".__main__"))
        return [{ path: file, name: `python -m ${name.replace(/\.\w+$/, "")}`, kind: "program" }];
      if (/(^|\.)_/.test(name)) return [];
      if (file.endsWith("__init__.py")) return [{ path: file, name, kind: above.length > 0 ? "module" : "library" }];
      // A package that imports nothing offers its modules.
      const imports = (one: string) => /^(from|import) /m.test(ctx.files.readable(one)?.text ?? "");
      return above[0] && !index.filesOf(above[0]).some(imports) ? [{ path: file, name, kind: "module" }] : [];
    });
  return [...scripts, ...modules];
}
