import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { type Configuration, isInside, type Project, upwards } from "../../core/api/index.ts";
import { isFolder } from "../shared/folders.ts";
import { enclosingDependencies, sourceRoots } from "./source-roots.ts";

const USUAL_NAMES = [".venv", "venv", "env", ".env"];

export function configure(project: Project): Configuration {
  const virtualenv = findVirtualenv(project);
  // A virtualenv says itself which copy of a dependency is meant.
  const roots = [...sourceRoots(project), ...(virtualenv ? [] : enclosingDependencies(project))];
  const packages = virtualenv ? sitePackages(virtualenv) : [];
  // Installing a package changes its folder's time, and no server is sure to notice by itself.
  const shared = { env: virtualenv ? { VIRTUAL_ENV: virtualenv } : undefined, restartOn: packages };

  // Pyright runs the interpreter that it is given, which imports sitecustomize from its search path. So an untrusted
  // project's virtualenv, and the folders on PYTHONPATH, are only named as places to read.
  const interpreter = existsSync(path.join(virtualenv ?? "", "Scripts")) ? "Scripts/python.exe" : "bin/python";
  const runsVirtualenv = virtualenv !== undefined && (project.trusted || !leadsInto(project.boundary, virtualenv));
  // It takes a bare name for no interpreter at all, so it is given a path at which there is none.
  const pythonPath = runsVirtualenv
    ? path.join(virtualenv, interpreter)
    : (project.once(`python ${project.boundary} ${project.env.PATH}`, () => systemPython(project)) ??
      path.join(project.cache, "no-python"));
  const inherited = project.trusted || !project.env.PYTHONPATH ? [] : project.env.PYTHONPATH.split(path.delimiter);
  const env = { ...shared.env, ...(!project.trusted && { PYTHONPATH: "" }) };
  const extraPaths = [
    ...inherited.map((entry) => path.resolve(project.root, entry)),
    ...roots,
    ...(runsVirtualenv ? [] : packages.flatMap((folder) => [folder, ...editableInstalls(folder)])),
  ];
  // Once they are given any analysis setting, they stop looking for packages in src/ unless they are told to.
  const analysis = { autoSearchPaths: true, extraPaths };
  const tySettings = { ty: { configuration: { environment: { "extra-paths": roots } } } };
  // ty gives a file to the last workspace folder that sorts before it, even one that does not hold it, and then calls it
  // clean. That happens only when folders are nested, so roots share a process, and its environment, only at one depth.
  const tyEnv = { ...shared.env, HSP_ROOT_DEPTH: String(project.root.split(path.sep).length) };
  return {
    environment: virtualenv ? `virtualenv ${virtualenv}` : "no virtualenv found",
    servers: {
      ty: { ...shared, env: tyEnv, settings: roots.length > 0 ? tySettings : undefined },
      basedpyright: { ...shared, env, settings: { python: { pythonPath }, basedpyright: { analysis } } },
      pyright: { ...shared, env, settings: { python: { pythonPath, analysis } } },
    },
  };
}

/** The project's own by a usual name, else the active one, else any folder of the project's that holds a pyvenv.cfg. */
function findVirtualenv({ root, boundary, env, once }: Project): string | undefined {
  const isVirtualenv = (folder: string | undefined) => folder && existsSync(path.join(folder, "pyvenv.cfg"));
  const named = (names: (folder: string) => string[]) =>
    [...upwards(root, boundary)].flatMap((folder) => names(folder).map((name) => path.join(folder, name)));
  const virtualenvsIn = (folder: string) =>
    (isFolder(folder) ? readdirSync(folder).sort() : []).filter((name) => isVirtualenv(path.join(folder, name)));
  const active = env.VIRTUAL_ENV && path.resolve(root, env.VIRTUAL_ENV);
  return (
    [...named(() => USUAL_NAMES), active].find(isVirtualenv) ??
    named((folder) => once(`virtualenvs ${folder}`, () => virtualenvsIn(folder)))[0]
  );
}

function sitePackages(virtualenv: string): string[] {
  const lib = path.join(virtualenv, "lib");
  const versions = existsSync(lib) ? readdirSync(lib).map((name) => path.join(lib, name, "site-packages")) : [];
  return [...versions, path.join(virtualenv, "Lib", "site-packages")].filter(existsSync);
}

/** The folders that a site's .pth files add. Their `import` lines are code, and name no folder. */
function editableInstalls(site: string): string[] {
  return readdirSync(site)
    .filter((name) => name.endsWith(".pth"))
    .flatMap((name) => readFileSync(path.join(site, name), "utf8").split(/\r?\n/))
    .filter((line) => line.trim() && !/^(#|import\s)/.test(line))
    .map((line) => path.resolve(site, line.trim()));
}

/** Left without an interpreter, basedpyright would look for one in the project and run it. */
function systemPython({ env, boundary }: Project): string | undefined {
  const folders = (env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !leadsInto(boundary, folder));
  return folders
    .flatMap((folder) => ["python3", "python", "python.exe"].map((name) => path.join(folder, name)))
    .find(existsSync);
}

/** A shell keeps the links through which it reached the project, and so do the variables that it sets. */
function leadsInto(project: string, folder: string): boolean {
  return isInside(project, folder) || (existsSync(folder) && isInside(project, realpathSync(folder)));
}
