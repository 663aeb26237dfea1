import path from "node:path";
import type { Node } from "web-tree-sitter";
import { afterMoves, type Doubt, isInside, type Move } from "../../../core/api/index.ts";
import { spellingsIn } from "../reading/bindings.ts";
import { fixtureName, isTestFile } from "../reading/fixtures.ts";
import { calleeName, callTaking, keywordValue, nameOf, stringText } from "../reading/nodes.ts";
import { fileOfNode, type PythonProgram, placeOf } from "../reading/program.ts";

import { stopsBeingCollected } from "./collection.ts";

/** Files that a tool finds by their name and folder. */
const FOUND_BY_NAME = /^(conftest|__main__|setup|noxfile|manage|sitecustomize|conf)\.py$/;
/** These find files relative to the module that they are given the name of. */
const FINDS_RESOURCES =
  /^(files|get_data|read_text|read_binary|open_text|resource_\w+|import_module|Flask|Blueprint|PackageLoader)$/;

/** What a module does that depends on where it lies, or on what it is called. */
export async function doubtsOfLocation(program: PythonProgram, root: Node, moves: Move[]): Promise<Doubt[]> {
  const file = fileOfNode(root);
  const to = afterMoves(moves, file);
  const doubts: Doubt[] = [];
  const add = (node: Node, cause: string) => doubts.push({ ...placeOf(node), cause });
  const holdsMoved = moves.some(({ from }) => path.dirname(from) === path.dirname(file));
  for (const name of holdsMoved && to === file
    ? ["iter_modules", "walk_packages"].flatMap((one) => spellingsIn(root, one))
    : [])
    add(name, "it lists the modules of a package that one leaves, or is renamed in");
  const move = moves.find(({ from }) => isInside(from, file));
  if (!move) return doubts;

  const name = path.basename(file);
  const isAlone = move.from === file;
  const changesParent = path.dirname(move.from) !== path.dirname(move.to);
  if (isAlone && FOUND_BY_NAME.test(name)) add(root, `tools find ${name} by its name and folder`);
  else if (
    /def test/.test(root.text) &&
    ((isTestFile(file) && !isTestFile(to)) ||
      stopsBeingCollected(file, moves, program.ctx.files.checkout(path.dirname(file))))
  )
    add(root, "its tests would no longer be collected");
  if (!changesParent) return doubts;
  for (const use of spellingsIn(root, "__file__").filter(({ parent }) => parent?.type !== "attribute"))
    if (
      isAlone ||
      /parent\.parent|parents\[|dirname\(.*dirname\(|\.\./.test(program.ctx.source(file).line(placeOf(use).line))
    )
      add(use, "a path that is counted from this file's folder, which changes");
  for (const use of isAlone ? ["__name__", "__package__"].flatMap((one) => spellingsIn(root, one)) : [])
    if (
      use.parent?.type !== "attribute" &&
      FINDS_RESOURCES.test(calleeName(callTaking(use))) &&
      !callTaking(use)?.text.includes('(".')
    )
      add(use, "it finds files or modules from this module's package, which changes");
  if (isTestFile(file) && (await losesFixtures(program, root, to, moves)))
    add(root, "it leaves the reach of a conftest.py whose fixtures or hooks it may need");
  return doubts;
}

async function losesFixtures(program: PythonProgram, root: Node, to: string, moves: Move[]): Promise<boolean> {
  for (let folder = path.dirname(fileOfNode(root)); !isInside(folder, to); folder = path.dirname(folder)) {
    const file = path.join(folder, "conftest.py");
    const conftest = isInside(path.dirname(afterMoves(moves, file)), to) ? undefined : await program.root(file);
    const isNeeded = (callable: Node) => {
      const name = fixtureName(callable);
      if (!name) return nameOf(callable).startsWith("pytest_");
      const decorator = callable.parent?.descendantsOfType("call").find((call) => keywordValue(call, "autouse"));
      return decorator !== undefined || root.text.includes(stringText(name) ?? name.text);
    };
    if (conftest?.descendantsOfType("function_definition").some(isNeeded)) return true;
  }
  return false;
}
