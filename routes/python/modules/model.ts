import { existsSync } from "node:fs";
import path from "node:path";
import { type Context, isInside, type ModuleSystem, remember, upwards } from "../../../core/api/index.ts";
import { isFolder } from "../../shared/folders.ts";
import type { Import, ImportModel } from "../../shared/modules/model.ts";
import { readOnce } from "../../shared/modules/read-once.ts";
import { moduleSystem } from "../../shared/modules/system.ts";
import { importRoots } from "../import-roots.ts";
import { dotted, fileOf, isPackage, moduleOf, rootAbove } from "../modules.ts";
import { readModule } from "./read.ts";
import { whyRunDiffers } from "./test-runs.ts";
import { addExports, editImports } from "./write.ts";

const BUILT_INS =
  /^(__\w+__|\w*(Error|Exception)|all|any|bool|bytes|dict|enumerate|float|getattr|hasattr|int|isinstance|len|list|object|print|property|range|repr|set|sorted|staticmethod|classmethod|str|super|tuple|type|zip)$/;
const ANNOTATION = /->|(^|[(,])\s*\**[\w.]+[ \t]*:[ \t]*[\w"']/m;

export function pythonModules(near: string, ctx: Context): ModuleSystem {
  return moduleSystem(ctx, pythonModel(near, ctx));
}

function pythonModel(near: string, ctx: Context): ImportModel {
  const roots = new Map<string, Promise<string[]>>();
  const planned = new Set<string>();
  const willBePackage = (folder: string) => isPackage(folder) || planned.has(initOf(folder));
  /** A script's own folder comes first, and the root of the package being edited last. */
  const rootsOf = (file: string) =>
    remember(roots, path.dirname(file), async () => {
      const [own = "", edited = ""] = [file, near].map((one) => rootAbove(path.dirname(one), willBePackage));
      return [own, ...(await importRoots(ctx, file)), edited];
    });
  /** A folder without an `__init__.py` is read as if that were empty. */
  const find = (module: string, inFolder = true) =>
    [initOf(module), `${module}.py`].find((file) => planned.has(file)) ??
    fileOf(module) ??
    (inFolder && (isFolder(module) || [...planned].some((file) => isInside(module, file)))
      ? initOf(module)
      : undefined);
  const relativeTarget = (specifier: string, from: string) => {
    const rest = specifier.replace(/^\.+/, "");
    return path.join(path.dirname(from), ...Array(specifier.length - rest.length - 1).fill(".."), ...rest.split("."));
  };
  const absolute = async (from: string, module: string, examples: Import[]) => {
    const shown = examples.flatMap(({ specifier, target }) =>
      target && !specifier.startsWith(".") ? path.join(moduleOf(target), ...specifier.split(".").map(() => "..")) : [],
    );
    const own = await rootsOf(from);
    // A file's own folder is on the path only while it runs as a script.
    const usable = [...shown.filter((root) => own.includes(root)), ...own.slice(1, -1), ...own];
    const [usual] = usable.filter((root) => isInside(root, module) && root !== module);
    const inner = own.slice(1, -1).find((root) => usual && isInside(usual, root) && isInside(root, module));
    const root = shown.includes(usual ?? "") ? usual : (inner ?? usual);
    return root && dotted(root, module);
  };
  const relative = (from: string, module: string) => {
    const folders = [...upwards(path.dirname(from))];
    const depth = folders.findIndex((folder) => isInside(folder, module));
    const rest =
      folders.slice(0, depth + 1).every(willBePackage) || (depth === 0 && module !== folders[0])
        ? dotted(folders[depth] ?? "", module)
        : undefined;
    return rest === undefined ? undefined : ".".repeat(depth + 1) + rest;
  };

  return {
    exportsAll: true,
    builtIns: BUILT_INS,
    recordsSubclasses: /\b__(init_subclass|subclasses)__\b/,
    gap: "\n\n",
    editImports,
    addExports,

    async read(file, text) {
      if (ctx.files.route(file) !== ctx.files.route(near)) return undefined;
      return readOnce(ctx, file, text, "", () => ctx.syntax.parse(file, (root) => readModule(file, text, root), text));
    },

    async resolve(specifier, from) {
      if (specifier.startsWith(".")) return find(relativeTarget(specifier, from));
      const modules = (await rootsOf(from)).map((root) => path.join(root, ...specifier.split(".")));
      return (
        modules.map((module) => find(module, false)).find(Boolean) ??
        modules.map((module) => find(module)).find(Boolean)
      );
    },

    async specifier({ file }, target, examples) {
      const [example] = examples.filter((one) => one.target);
      const isRelative = example ? example.specifier.startsWith(".") : willBePackage(path.dirname(file));
      return (isRelative && relative(file, moduleOf(target))) || absolute(file, moduleOf(target), examples);
    },

    async relocated(one, { file }) {
      if (path.dirname(file) === path.dirname(one.file)) return one.specifier;
      if (!one.specifier.startsWith(".")) {
        const isFound = !one.target || (await this.resolve(one.specifier, file)) === one.target;
        return isFound ? one.specifier : ((await absolute(file, moduleOf(one.target ?? ""), [])) ?? one.specifier);
      }
      const module = relativeTarget(one.specifier, one.file);
      return (
        (willBePackage(path.dirname(file)) && relative(file, module)) ||
        ((await absolute(file, module, [])) ?? one.specifier)
      );
    },

    moduleImport(like, specifier, isTaken) {
      const [, parent = "", leaf = ""] = /^(.*?)([^.]*)$/.exec(specifier) ?? [];
      const [top = ""] = specifier.split(".");
      const common = { isType: like.isType, beside: like };
      const whole = { ...common, kind: "module", form: "import", specifier, name: "" } as const;
      const isDotted = like.form === "import" && like.local === like.specifier.split(".")[0];
      if (top && isDotted && (top === like.local || !isTaken(top))) return [{ ...whole, local: top }, specifier];
      let local = leaf;
      while (isTaken(local)) local += "_module";
      const from = parent.replace(/(?<=\w)\.$/, "");
      return [
        from ? { ...common, kind: "name", form: "from", specifier: from, name: leaf, local } : { ...whole, local },
        local,
      ];
    },

    implied: ({ imports }, code, isNewFile) =>
      isNewFile || ANNOTATION.test(code) ? imports.filter(({ specifier }) => specifier === "__future__") : [],

    refuses(source, { file }) {
      if (path.extname(file) !== path.extname(source.file)) return `it does not end in ${path.extname(source.file)}`;
      if (dotted(path.dirname(moduleOf(file)), moduleOf(file)) === undefined)
        return "Python cannot import a file of that name";
      const other = fileOf(moduleOf(file));
      return other && other !== file && !other.endsWith("i")
        ? `${ctx.display(other)} has the same module name`
        : undefined;
    },

    doubts: (statement, source, destination, moved) =>
      whyRunDiffers(statement, source, destination, {
        staying: source.statements.filter((one) => !moved.includes(one)),
        checkout: ctx.files.checkout(path.dirname(source.file)),
      }),

    prepare(source, destination) {
      const isNew = (folder: string) => !existsSync(folder) && path.basename(folder) !== "src";
      const folders = isPackage(path.dirname(source)) ? [...upwards(path.dirname(destination))].filter(isNew) : [];
      for (const file of [destination, ...folders.map(initOf)]) if (!existsSync(file)) planned.add(file);
      return folders.map(initOf).filter((file) => file !== destination);
    },

    isEntry: (file) => path.basename(file) === "__init__.py",
    submodule: (module, name) =>
      path.basename(module).startsWith("__init__.") ? find(path.join(path.dirname(module), name)) : undefined,
    packagesAbove(file) {
      const folder = path.dirname(moduleOf(file));
      return [...upwards(folder, rootAbove(folder, willBePackage))].filter(willBePackage).map(initOf).reverse();
    },
    dottedName: (file) => absolute(near, moduleOf(file), []),
    stubs: (file) => [`${file}i`],
  };
}

function initOf(folder: string): string {
  return path.join(folder, "__init__.py");
}
