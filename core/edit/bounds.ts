import path from "node:path";
import { HspError } from "../model/errors.ts";
import type { Move } from "../model/moves.ts";
import { isInside, relativeTo, upwards } from "../model/paths.ts";
import { isFolder, listing, realPath } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { grantedRoots } from "./stages.ts";
import { exists, isFree, type Step } from "./steps.ts";

/** The one tree that an edit of this file may write in. A root that was added only by naming a file in it is for reading. */
export function checkoutOf(call: ToolCall, file: string): string {
  const isOwn = (root: string) => isInside(call.router.scopeOf(root).root, file);
  if (!call.agent.roots.some(isOwn) && !grantedRoots(call).some(isOwn))
    throw new HspError(
      `${file} is outside the workspace ${call.root}, and nothing is written there. If it is yours to edit, add its project with lsp_session action add.`,
    );
  const { root } = call.scopeOf(file);
  assertWritable(call, root, file);
  return root;
}

export function assertWritable(call: ToolCall, checkout: string, file: string): void {
  const refuse = (why: string) =>
    new HspError(`The edit would write ${call.display(file)}, which ${why}. Nothing was changed.`);
  if (!isInside(checkout, file) || file === checkout) throw refuse(`is outside the workspace ${checkout}`);
  if (relativeTo(checkout, file).toLowerCase().split("/").includes(".git")) throw refuse("is git's own");
  if (isInNestedCheckout(call, checkout, file)) throw refuse("is in another checkout");
  if (call.isLibrary(file)) throw refuse("is installed or built code");
}

/** Whether the file is in another worktree or an ignored clone. Submodules and other nested repositories are part of the tree. */
export function isInNestedCheckout(call: ToolCall, checkout: string, file: string): boolean {
  const { root } = call.router.scopeOf(path.dirname(file));
  return root !== checkout && isInside(checkout, root);
}

/** Moves are independent of each other, so that their order never matters and none can overwrite a file. */
export function assertMovable(call: ToolCall, checkout: string, moves: Move[]): void {
  for (const move of moves) {
    const { from, to } = move;
    const refuse = (why: string) =>
      new HspError(`${call.display(from)} cannot be moved to ${call.display(to)}: ${why}.`, "usage");
    assertWritable(call, checkout, from);
    assertWritable(call, checkout, to);
    if (!exists(from)) throw refuse("it does not exist");
    if (from === to) throw refuse("it is there already. Give its new path");
    if (isInside(from, to)) throw refuse("that lies inside it");
    if (holdsCheckout(from)) throw refuse("it is or holds a checkout of its own. Use git mv");
    if (!isFree(move)) throw refuse("that exists, and nothing is overwritten. Choose another path, or move that first");
    const parent = [...upwards(path.dirname(to))].find(exists) ?? checkout;
    if (!isFolder(parent)) throw refuse(`${call.display(parent)} is not a folder`);
    const overlaps = (other: Move) => isInside(other.from, from) || isInside(other.to, to) || isInside(other.from, to);
    const other = moves.find((one) => one !== move && overlaps(one));
    if (other)
      throw refuse(
        `it overlaps the move of ${call.display(other.from)} to ${call.display(other.to)}. Confirm one first, then preview the other`,
      );
  }
}

/** Git records where submodules and worktrees are, so a plain move would break them. */
function holdsCheckout(folder: string): boolean {
  const names = isFolder(folder) && realPath(folder) === folder ? listing(folder) : [];
  return names.some((name) => name === ".git" || holdsCheckout(path.join(folder, name)));
}

/** For the moment of writing. A stored stage is data, and the workspace may have changed since it was made. Steps refuse links themselves. */
export function assertInBounds(call: ToolCall, checkout: string, steps: Step[]): void {
  const paths = steps.flatMap((step) => (step.kind === "move" ? [step.from, step.to] : step.path));
  for (const file of paths.map((one) => path.resolve(one))) {
    checkoutOf(call, file);
    assertWritable(call, checkout, file);
  }
}
