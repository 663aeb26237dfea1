import { readFileSync } from "node:fs";
import path from "node:path";

export const COUNT = 30;
export const LEAST_CLEAN_SHARE = 0.8;

const MOVABLE = /^(function|class|interface|struct|enum|type|variable|constant)$/;
const DECLARED =
  /^(?:(?:export|default|async|declare|abstract|const|let|var|function\*?|class|def|interface|type|enum|func) |exports\.)*([\w$]+)/;
const SOURCE = /(?<!\.d)\.(py|go|[cm]?[jt]sx?)$/;

/** Moves one top-level declaration: in turn to a new file beside its own, and to another file of the project. */
export default async function (draw, number) {
  const files = draw.files.filter((file) => SOURCE.test(file));
  for (let tries = 0; tries < 200; tries++) {
    const from_path = draw.pick(files);
    const name = draw.pick(await topLevelNames(draw, from_path));
    const extension = path.extname(from_path);
    const others = files.filter(
      (file) =>
        file !== from_path &&
        isTest(file) === isTest(from_path) &&
        (extension !== ".py" || file.split("/")[0] === from_path.split("/")[0]) &&
        isPythonTest(file) === isPythonTest(from_path) &&
        path.extname(file) === extension &&
        (extension !== ".go" || path.dirname(file) === path.dirname(from_path)),
    );
    const existing = number % 2 === 0 ? draw.pick(others) : undefined;
    const to_path =
      existing ??
      path.join(path.dirname(from_path), `${isPythonTest(from_path) ? "test_" : ""}moved_zq${number}${extension}`);
    if (name)
      return { kind: existing ? "existing" : "new", tool: "lsp_move", args: { symbols: name, from_path, to_path } };
  }
  throw new Error("The files declare nothing to move.");
}

/** Nobody moves a library's code into its tests. */
function isTest(file) {
  return /(^|\/)tests?\/|[._](test|spec)[.-]/.test(file);
}

/** pytest goes by a prefix, which the destination keeps. */
function isPythonTest(file) {
  return /^test_.*\.py$/.test(path.basename(file));
}

/** An outline also lists imports, members that are assigned and functions that are passed as arguments. */
async function topLevelNames(draw, file_path) {
  const lines = readFileSync(path.join(draw.root, file_path), "utf8").split("\n");
  const isDeclaration = (line, name) => DECLARED.exec(line)?.[1] === name && !line.includes("require(");
  const own = (await draw.outline(file_path)).filter(
    ({ line, kind, scope, name }) =>
      !scope && MOVABLE.test(kind) && !/^__\w+__$/.test(name) && isDeclaration(lines[line - 1], name),
  );
  return [...new Set(own.map(({ name }) => name))];
}
