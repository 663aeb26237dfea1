import { expect } from "vitest";
import { treeOf } from "../edits/support.ts";

/** `"a,b from.py to.py"` as the tool's arguments. */
export function argumentsOf(move) {
  const [symbols, from_path, to_path] = move.split(" ");
  return { symbols, from_path, to_path };
}

/** The move applies with no doubt, the command prints what it did before, and the changed files are as recorded. */
export async function expectMove(project, command, move, archive) {
  project.use(archive);
  const before = treeOf(project.box);
  await project.keepsWorking(command, "lsp_move", argumentsOf(move));
  const after = treeOf(project.box);
  const changed = Object.keys({ ...before, ...after }).filter(
    (file) => before[file] !== after[file] && !file.endsWith("/"),
  );
  const shown = changed.sort().map((file) => `--- ${file}\n${after[file]?.replace(/^\d+ /, "") ?? "(deleted)\n"}`);
  expect(`\n${shown.join("")}`).toMatchSnapshot();
}
