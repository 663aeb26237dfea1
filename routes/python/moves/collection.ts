import path from "node:path";
import picomatch from "picomatch";
import { afterMoves, isInside, type Move, relativeTo, upwards } from "../../../core/api/index.ts";
import { textOf } from "../../shared/project-files.ts";

const SETTINGS_FILES = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
/** pytest's defaults. */
const SKIPPED_FOLDERS = ["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv"];
const TEST_FILES = ["test_*.py", "*_test.py"];

/** Whether pytest, run with no arguments, collects a file now and would not after the moves. */
export function stopsBeingCollected(file: string, moves: Move[], checkout: string): boolean {
  const collects = collectorFor(file, checkout);
  // A move rewrites the settings that name a moved folder.
  return collects(file) && !collects(afterMoves(moves, file), (folder) => afterMoves(moves, folder));
}

export function isCollected(file: string, checkout: string): boolean {
  return collectorFor(file, checkout)(file);
}

/** Reads the settings that apply to a file. */
function collectorFor(file: string, checkout: string) {
  const candidates = [...upwards(path.dirname(file), checkout)].flatMap((folder) =>
    SETTINGS_FILES.map((name) => path.join(folder, name)),
  );
  const settings = candidates.find((one) => /^\[(tool[.:])?pytest\b/m.test(textOf(one)));
  const [text, root] = settings ? [textOf(settings), path.dirname(settings)] : ["", checkout];
  const [names = TEST_FILES, skipped = SKIPPED_FOLDERS, tops = ["."], options = []] = [
    "python_files",
    "norecursedirs",
    "testpaths",
    "addopts",
  ].map((key) => wordsOf(text, key));
  const ignored = [...options.join(" ").matchAll(/--ignore[= ](\S+)/g)].map(([, one = ""]) => one);
  return (one: string, after = (folder: string) => folder): boolean => {
    const holds = (folder: string) =>
      isInside(after(path.resolve(root, folder)), one) || picomatch(`${folder}/**`)(relativeTo(root, one));
    const isSkipped = (folder: string) =>
      folder !== root && [path.basename(folder), relativeTo(root, folder)].some((name) => picomatch(skipped)(name));
    return (
      picomatch(names)(path.basename(one)) &&
      tops.some(holds) &&
      !ignored.some(holds) &&
      ![...upwards(path.dirname(one), root)].some(isSkipped)
    );
  };
}

/** The words of a setting, which TOML writes as a list or a string, and INI on indented lines. */
function wordsOf(text: string, key: string): string[] | undefined {
  const [, value] = new RegExp(`^${key}\\s*=(.*(?:\\n[ \\t\\]].*)*)`, "m").exec(text) ?? [];
  return value?.replace(/#.*/g, "").match(/[^\s,"'[\]]+/g) ?? undefined;
}
