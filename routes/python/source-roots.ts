import path from "node:path";
import { parse as splitWords } from "shell-quote";
import { isInside, type Project, upwards } from "../../core/api/index.ts";
import { isFolder } from "../shared/folders.ts";
import { at, textOf, tomlOf } from "../shared/project-files.ts";

/** Where a top-level package or module lives, as `[dotted name, folder]`. The empty name stands for all of them. */
type PackageFolder = [name: string, folder: string];

/**
 * The folders from which a project's imports start, as its packaging and test configuration names them: absolute,
 * existing and inside the repository. The project's own folder, which always is one, is left out. Nothing is run.
 */
export function sourceRoots({ nearest, boundary }: Pick<Project, "nearest" | "boundary">): string[] {
  const read = (name: string) => textOf(path.join(nearest, name));
  const setupCfg = read("setup.cfg");
  const pytestToml = ["pytest.toml", ".pytest.toml"].flatMap((name) =>
    strings(tomlOf(path.join(nearest, name)), "pytest", "pythonpath"),
  );
  const pytestIni = [
    ...["pytest.ini", ".pytest.ini", "tox.ini"].map((name) => iniValue(read(name), "pytest", "pythonpath")),
    iniValue(setupCfg, "tool:pytest", "pythonpath"),
  ];
  const named = [
    ...fromPyproject(at(tomlOf(path.join(nearest, "pyproject.toml")), "tool")),
    ...fromSetupCfg(setupCfg),
    ...fromSetupPy(read("setup.py")),
    ...pytestToml,
    ...pytestIni.flatMap(words),
  ];
  return [...new Set(named.map((folder) => path.resolve(nearest, folder)))].filter(
    (folder) => folder !== nearest && isInside(boundary, folder) && isFolder(folder),
  );
}

/** The source roots of the projects around this one that it lists as dependencies, as a library's examples do. */
export function enclosingDependencies({ nearest, boundary }: Pick<Project, "nearest" | "boundary">): string[] {
  const namesIn = (folder: string, key: string) =>
    strings(tomlOf(path.join(folder, "pyproject.toml")), "project", key).map((text) =>
      /^[\w.-]*/
        .exec(text)?.[0]
        .toLowerCase()
        .replace(/[_.-]+/g, "-"),
    );
  const needed = namesIn(nearest, "dependencies");
  const around = needed.length > 0 ? [...upwards(nearest, boundary)].slice(1) : [];
  return around
    .filter((folder) => namesIn(folder, "name").some((name) => needed.includes(name)))
    .flatMap((folder) => {
      const named = [...sourceRoots({ nearest: folder, boundary }), path.join(folder, "src")].filter(isFolder);
      return named.length > 0 ? named : folder;
    });
}

function fromPyproject(tool: unknown): string[] {
  const hatch = [at(tool, "hatch", "build"), at(tool, "hatch", "build", "targets", "wheel")].flatMap((build) => [
    ...strings(build, "packages").map((folder) => path.dirname(folder)),
    ...strings(build, "sources"),
    ...pairs(at(build, "sources")).flatMap(([folder, name]) => rootOf([name, folder])),
    ...strings(build, "dev-mode-dirs"),
  ]);
  const pytestPath = at(tool, "pytest", "ini_options", "pythonpath");
  return [
    ...pairs(at(tool, "setuptools", "package-dir")).flatMap(rootOf),
    ...strings(tool, "setuptools", "packages", "find", "where"),
    ...hatch,
    ...[at(tool, "poetry", "packages")].flat().flatMap((entry) => strings(entry, "from")),
    ...strings(tool, "pdm", "build", "package-dir"),
    ...strings(tool, "uv", "build-backend", "module-root"),
    ...strings(tool, "maturin", "python-source"),
    ...(typeof pytestPath === "string" ? words(pytestPath) : strings(pytestPath)),
    ...strings(tool, "pytest", "pythonpath"),
  ];
}

function fromSetupCfg(text: string): string[] {
  const entries = iniValue(text, "options", "package[_-]dir").matchAll(/([\w.]*)[ \t]*=[ \t]*([^\n,]+)/g);
  const where = iniValue(text, "options.packages.find", "where").trim();
  return [...[...entries].flatMap(([, name = "", folder = ""]) => rootOf([name, folder.trim()])), where];
}

/** Only literal values can be read, since the script is never run. */
function fromSetupPy(text: string): string[] {
  const code = text.replace(/^\s*#.*/gm, "");
  const [, table = ""] = /\bpackage_dir["']?\s*[=:]\s*\{([^}]*)\}/.exec(code) ?? [];
  const entries = [...table.matchAll(/["']([\w.]*)["']\s*:\s*["']([^"']+)["']/g)];
  return entries.flatMap(([, name = "", folder = ""]) => rootOf([name, folder]));
}

/** Nothing for a package whose folder has another name, which no search path can express. */
function rootOf([name, folder]: PackageFolder): string[] {
  const parts = name.split(/[./]/).filter(Boolean);
  const root = path.join(folder, ...parts.map(() => ".."));
  return path.relative(path.join(root, ...parts), folder) === "" ? [root] : [];
}

/** A value with its indented continuation lines, as Python's configparser reads it. `key` is a pattern. */
function iniValue(text: string, section: string, key: string): string {
  const sections = text.replace(/^[ \t]*[#;].*/gm, "").split(/^(?=\[)/m);
  const own = sections.find((part) => part.startsWith(`[${section}]`)) ?? "";
  return new RegExp(`^${key}[ \\t]*[=:](.*(?:\\n+[ \\t].*)*)`, "m").exec(own)?.[1] ?? "";
}

function words(text: string): string[] {
  return splitWords(text).filter((word) => typeof word === "string");
}

function strings(data: unknown, ...keys: string[]): string[] {
  return [at(data, ...keys)].flat().filter((value) => typeof value === "string");
}

function pairs(table: unknown): PackageFolder[] {
  const entries = typeof table === "object" && table && !Array.isArray(table) ? Object.entries(table) : [];
  return entries.filter((entry): entry is PackageFolder => typeof entry[1] === "string");
}
