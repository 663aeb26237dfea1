import { expect } from "vitest";
import { treeOf } from "../edits/support.ts";

/** Files from one text, in which a line `--- path` starts each. */
export function filesOf(archive) {
  const [, ...parts] = archive.split(/^--- (.+)\n/m);
  return Object.fromEntries(parts.flatMap((name, at) => (at % 2 === 0 ? [[name, parts[at + 1]]] : [])));
}

/** `"a,b from.py to.py"` as the tool's arguments. */
export function argumentsOf(move) {
  const [symbols, from_path, to_path] = move.split(" ");
  return { symbols, from_path, to_path };
}

/** The move applies with no doubt, the command prints what it did before, and the changed files are as recorded. */
export async function expectMove(project, command, move, archive) {
  project.use(filesOf(archive));
  const before = treeOf(project.box);
  await project.keepsWorking(command, "lsp_move", argumentsOf(move));
  const after = treeOf(project.box);
  const changed = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file] && !file.endsWith("/"));
  const shown = changed.sort().map((file) => `--- ${file}\n${after[file]?.replace(/^\d+ /, "") ?? "(deleted)\n"}`);
  expect(`\n${shown.join("")}`).toMatchSnapshot();
}
