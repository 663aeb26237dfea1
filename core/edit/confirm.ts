import { announceEdit, editDenial } from "../bus/edits.ts";
import { symbolAt } from "../code/symbols.ts";
import { isBuildOutput } from "../code/text-matches.ts";
import { HspError } from "../model/errors.ts";
import { someOf } from "../model/lists.ts";
import { afterMoves, type Move, reversed } from "../model/moves.ts";
import { ToolCall } from "../session/tool-call.ts";
import { type Aftermath, aftermathOf, surveyOf } from "./aftermath.ts";
import { fingerprintOf, stagedOf, watchedFiles } from "./draft.ts";
import { transact } from "./journal.ts";
import { draftMove } from "./move.ts";
import { digestOf, filesMoved } from "./plan.ts";
import { draftRename } from "./rename.ts";
import { type Stage, type Staged, Stages } from "./stages.ts";
import { inverse, obstacles, type Step } from "./steps.ts";

/** Writes one option of a pending stage, unless the code has moved on since its preview. */
export async function applyStage(
  call: ToolCall,
  id: string,
  stage: Stage,
  previewed: Staged,
  force: boolean,
): Promise<Aftermath> {
  const stages = new Stages(call);
  const assertUntouched = async (now: ToolCall) => {
    const changed = await changedFiles(now, previewed, "before");
    if (changed) throw outdated(id, `${changed} changed`);
  };
  await assertPermitted(call, previewed);
  await assertUntouched(call);
  const staged = await brought(call, id, previewed);
  const doubts = [...new Set([...previewed.doubts, ...staged.doubts])];
  if (doubts.length > 0 && !force)
    throw new HspError(
      `Stage ${id} was not applied: its preview ${doubts.join(" and ")}. Mend the cause and preview again, or pass force=true to apply it as it is.`,
    );
  const before = await surveyOf(call, staged.checked);
  const steps = [...staged.steps, stages.applying(id)];
  await transact(call, staged.title, steps, async () => {
    const now = later(call);
    if (!stages.read(id, "pending") || stages.read(id, "applied"))
      throw new HspError(`Stage ${id} was applied or discarded a moment ago. Nothing more was written.`);
    await assertUntouched(now);
    if ((await fingerprintOf(now, staged.checkout, staged.watch)) !== staged.fingerprint)
      throw outdated(id, `a file that spells ${someOf(staged.watch.words, 2)} changed`);
    stages.choose(id, { ...stage, options: [staged] });
  });
  stages.tidy(id);
  await announce(call, "confirm", id, staged);
  return aftermathOf(call, later(call), before, staged.moves, staged.recipe !== undefined);
}

/** Puts back the bytes that an applied stage changed, unless its files have changed since. */
export async function undoStage(call: ToolCall, id: string, staged: Staged): Promise<Aftermath> {
  const stages = new Stages(call);
  const assertUntouched = async (now: ToolCall) => {
    const changed = await changedFiles(now, staged, "after");
    if (changed)
      throw new HspError(
        `Stage ${id} was not undone: ${changed} changed since it was applied, and that work would be lost. Take those changes back first, or reverse the edit with a new one.`,
      );
  };
  await assertPermitted(call, staged);
  await assertUntouched(call);
  // Code that was written since may rely on the edit.
  const users = await watchedFiles(call, staged.checkout, staged.watch);
  const before = await surveyOf(call, [
    ...new Set([
      ...staged.checked.map((file) => afterMoves(staged.moves, file)),
      ...users.filter((file) => call.readable(file) && !isBuildOutput(call, file)),
    ]),
  ]);
  const steps = [...inverse(staged.steps), stages.undoing(id)];
  await transact(call, `undo ${staged.title}`, steps, () => assertUntouched(later(call)));
  stages.tidy(id);
  await announce(call, "undo", id, staged);
  return aftermathOf(call, later(call), before, reversed(staged.moves), staged.recipe !== undefined);
}

export async function discardStage(call: ToolCall, id: string, { subject, options }: Stage): Promise<void> {
  new Stages(call).discard(id);
  const files = [...new Set(options.flatMap((option) => option.files))];
  await announce(call, "discard", id, { title: subject, files, symbols: options[0]?.symbols ?? [], moves: [] });
}

/** If files that spell its names have changed, the edit is worked out again, and must come out the same. */
async function brought(call: ToolCall, id: string, staged: Staged): Promise<Staged> {
  const { recipe, checkout, watch, steps } = staged;
  if ((await fingerprintOf(call, checkout, watch)) === staged.fingerprint) return staged;
  if (!recipe) throw outdated(id, `a file that spells ${someOf(watch.words, 2)} changed`);
  const again = later(call);
  const draft = await (recipe.kind === "move"
    ? draftMove(again, recipe.moves)
    : draftRename(again, await symbolAt(again, recipe.at), recipe.newName));
  const fresh = await stagedOf(again, draft);
  const writes = (all: Step[]) => all.filter((step) => step.kind === "write");
  const known = new Set(writes(steps).map((step) => JSON.stringify(step)));
  const added = writes(fresh.steps).filter((step) => !known.has(JSON.stringify(step)));
  if (added.length > 0)
    throw outdated(id, `a new use has appeared in ${someOf(added.map(({ path }) => call.display(path)))}`);
  if (writes(fresh.steps).length !== known.size) throw outdated(id, "some of its edits have ceased to apply");
  const arisen = fresh.doubts.filter((doubt) => !staged.doubts.includes(doubt));
  if (arisen.length > 0) throw outdated(id, "code that it would break, or that may be a new use, has appeared");
  return fresh;
}

/** Names the files that are not as they were just before the edit, or just after it. */
async function changedFiles(call: ToolCall, staged: Staged, side: "before" | "after"): Promise<string> {
  const isBefore = side === "before";
  const moves: Move[] = isBefore ? staged.moves : reversed(staged.moves);
  const expected = new Map(
    Object.entries(staged.carried).map(([file, [before, after]]) =>
      isBefore ? [file, before] : [afterMoves(staged.moves, file), after],
    ),
  );
  const present = new Set([...expected.keys(), ...(await filesMoved(call, moves))]);
  const changed = [
    ...obstacles(isBefore ? staged.steps : inverse(staged.steps)),
    ...[...present].filter((file) => digestOf(file) !== expected.get(file)),
  ];
  return someOf([...new Set(changed)].map((file) => call.display(file)));
}

async function assertPermitted(call: ToolCall, { files }: Staged): Promise<void> {
  const denial = await editDenial(call, files);
  if (denial) throw new HspError(denial);
}

function outdated(id: string, why: string): HspError {
  return new HspError(`Stage ${id} was not applied: since its preview, ${why}. Preview the edit again.`);
}

/** A call sees the files as they were when it began, so seeing them anew takes another. */
function later({ workspace, agent, signal }: ToolCall): ToolCall {
  return new ToolCall(workspace, agent, { signal });
}

function announce(
  call: ToolCall,
  kind: "confirm" | "undo" | "discard",
  stage: string,
  { title, files, symbols, moves }: Pick<Staged, "title" | "files" | "symbols" | "moves">,
): Promise<void> {
  const both = new Set([...files, ...files.map((file) => afterMoves(moves, file))]);
  return announceEdit(call, { kind, stage, message: title, files: [...both], symbols });
}
