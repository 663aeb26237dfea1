import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Configuration, Project } from "../../core/api/index.ts";
import { isInside, upwards } from "../../core/api/index.ts";

const VIRTUALENV_NAMES = [".venv", "venv", "env", ".env"];

export function configure(project: Project): Configuration {
  const own = [...upwards(project.root, project.boundary)].flatMap((folder) =>
    VIRTUALENV_NAMES.map((name) => path.join(folder, name)),
  );
  const virtualenv = [...own, project.env.VIRTUAL_ENV].find(
    (folder) => folder && existsSync(path.join(folder, "pyvenv.cfg")),
  );
  if (virtualenv) return withVirtualenv(virtualenv, project);
  return { environment: "no virtualenv found", servers: pyrightServers(systemPython(project)) };
}

function withVirtualenv(virtualenv: string, project: Project): Configuration {
  const packages = sitePackages(virtualenv);
  const interpreter = path.join(virtualenv, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  // Installing a package changes its folder's time, and neither server is sure to notice by itself.
  const shared = { env: { VIRTUAL_ENV: virtualenv }, restartOn: packages };
  // basedpyright runs the interpreter that it is given. An untrusted project's is only read: its packages are named instead.
  const mayRun = project.trusted || !isInside(project.boundary, virtualenv);
  const servers = mayRun
    ? pyrightServers(interpreter, shared)
    : pyrightServers(
        systemPython(project),
        shared,
        packages.flatMap((folder) => [folder, ...editableInstalls(folder)]),
      );
  return { environment: `virtualenv ${virtualenv}`, servers: { ty: shared, ...servers } };
}

function pyrightServers(pythonPath: string, shared = {}, extraPaths?: string[]): Configuration["servers"] {
  // Once they are given any analysis setting, they stop looking for packages in src/ unless they are told to.
  const analysis = { autoSearchPaths: true, extraPaths };
  return {
    basedpyright: { ...shared, settings: { python: { pythonPath }, basedpyright: { analysis } } },
    pyright: { ...shared, settings: { python: { pythonPath, analysis } } },
  };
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
function systemPython({ env, boundary, cache }: Project): string {
  const folders = (env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !isInside(boundary, folder));
  // It takes a bare name for no interpreter at all, so it is given a path at which there is none.
  return (
    folders
      .flatMap((folder) => ["python3", "python", "python.exe"].map((name) => path.join(folder, name)))
      .find(existsSync) ?? path.join(cache, "no-python")
  );
}
