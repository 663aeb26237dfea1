import type { ApplyOptions, EditResult, Leftover, Proposal } from "../api/edits.ts";
import { findingText } from "../api/impact.ts";
import { isBuildOutput } from "../code/text-matches.ts";
import { HspError } from "../model/errors.ts";
import { counted, groupBy, someOf } from "../model/lists.ts";
import { afterMoves, type Move, reversed } from "../model/moves.ts";
import { ToolCall } from "../session/tool-call.ts";
import { assertInBounds } from "./bounds.ts";
import { transact } from "./journal.ts";
import { lineDigest } from "./leftovers.ts";
import { digestOnDisk, filesMoved } from "./plan.ts";
import { digestOf, fingerprintOf, type TriedEdit, tellHooks, tryProposal, watchedFiles } from "./propose.ts";
import { resultOf, surveyOf } from "./result.ts";
import { type Stage, type StagedEdit, Stages } from "./stages.ts";
import { inverse, obstacles, pathOf } from "./steps.ts";

const MAX_ERROR_ROWS = 12;

/** Writes one option of a pending stage with the leftovers that are included, unless the code has moved on since its preview. */
export async function applyStage(call: ToolCall, id: string, options: ApplyOptions): Promise<EditResult> {
  const stages = new Stages(call);
  const stage = stages.get(id, "pending");
  const previewed = stage.options[options.index];
  if (!previewed) throw new HspError(`Stage ${id} has no action with index ${options.index}.`, "usage");
  const { include = [], skip = [] } = options;
  const included = previewed.leftovers.filter((_, index) => include.includes(index));
  const open = previewed.leftovers.flatMap(({ isDoubt }, index) =>
    isDoubt && ![...include, ...skip].includes(index) ? index : [],
  );
  const assertUntouched = async (now: ToolCall, staged: StagedEdit) => {
    const stale = included.find((one) => lineDigest(now, one) !== one.text);
    const changed = (await changedFiles(now, staged, "before")) || (stale && now.display(stale.path));
    if (changed) throw outdated(id, `${changed} changed`);
  };
  await assertPermitted(call, id, stage, previewed);
  await assertUntouched(call, previewed);
  const current = await revalidated(call, id, stage, previewed);
  const tried = included.length > 0 ? await tryProposal(call, await withIncluded(call, current, included)) : undefined;
  const staged = { ...(tried?.staged ?? current), leftovers: [], proposal: undefined };
  staged.incomplete ||= previewed.incomplete;
  if (!options.force) assertSafe(call, id, staged, open, tried);
  assertInBounds(call, staged.checkout, staged.steps);
  const isCleared = !staged.incomplete && staged.cleared && staged.cleared === digestOf(call, staged.checked);
  const before = await surveyOf(call, isCleared ? [] : staged.checked);
  await transact(call, { ...staged, steps: [...staged.steps, stages.applying(id)] }, async () => {
    const now = call.later();
    if (!stages.read(id, "pending") || stages.read(id, "applied"))
      throw new HspError(`Stage ${id} was applied or discarded a moment ago. Nothing more was written.`);
    await assertUntouched(now, staged);
    if ((await fingerprintOf(now, staged.checkout, staged.watch)) !== staged.fingerprint)
      throw spellingChanged(id, staged);
    stages.choose(id, { ...stage, options: [staged] });
  });
  stages.tidy(id);
  await tellHooks(call, "confirm", id, { ...stage, options: [staged] });
  const result = await resultOf(call, before, staged, staged.moves);
  return isCleared ? { ...result, checked: staged.checked.length } : result;
}

/** Puts back the bytes that an applied stage changed, unless its files have changed since. */
export async function undoStage(call: ToolCall, id: string): Promise<EditResult> {
  const stages = new Stages(call);
  const stage = stages.get(id, "applied");
  const staged = stage.options[0] as StagedEdit;
  const { checkout, title, moves } = staged;
  const assertUntouched = async (now: ToolCall) => {
    const changed = await changedFiles(now, staged, "after");
    if (changed)
      throw new HspError(
        `Stage ${id} was not undone: ${changed} changed since it was applied, and that work would be lost. Take those changes back first, or reverse the edit with a new one.`,
      );
  };
  await assertPermitted(call, id, stage, staged);
  await assertUntouched(call);
  assertInBounds(call, checkout, staged.steps);
  // Code that was written since may rely on the edit.
  const users = (await watchedFiles(call, checkout, staged.watch)).filter(
    (file) => call.readable(file) && !isBuildOutput(call, file),
  );
  const before = await surveyOf(call, [
    ...new Set([...staged.checked.map((file) => afterMoves(moves, file)), ...users]),
  ]);
  const steps = [...inverse(staged.steps), stages.undoing(id)];
  await transact(call, { checkout, title: `undo ${title}`, steps }, () => assertUntouched(call.later()));
  stages.tidy(id);
  await tellHooks(call, "undo", id, stage);
  return resultOf(call, before, staged, reversed(moves));
}

export async function discardStage(call: ToolCall, id: string): Promise<void> {
  const stages = new Stages(call);
  const stage = stages.get(id, "pending");
  stages.discard(id);
  await tellHooks(call, "discard", id, stage);
}

/** If files that spell its names have changed, the tool call runs again, and its edit must come out the same. */
async function revalidated(call: ToolCall, id: string, { repeat }: Stage, staged: StagedEdit): Promise<StagedEdit> {
  if ((await fingerprintOf(call, staged.checkout, staged.watch)) === staged.fingerprint) return staged;
  if (!repeat) throw spellingChanged(id, staged);
  const again = new ToolCall(
    call.workspace,
    { ...call.agent, roots: [...new Set([repeat.root, ...call.agent.roots])] },
    { signal: call.signal },
  );
  const proposals: Proposal[] = [];
  again.onProposals = (more) => proposals.push(...more);
  await call.workspace.plugins.runTool(again, repeat);
  const proposal = proposals.find(({ title }) => title === staged.title);
  if (!proposal) throw spellingChanged(id, staged);
  const { staged: fresh } = await tryProposal(again, proposal);
  const known = new Set(staged.steps.map((step) => JSON.stringify(step)));
  const added = fresh.steps.flatMap((step) => (step.kind === "folder" || known.has(JSON.stringify(step)) ? [] : step));
  const files = added.map((step) => call.display(pathOf(step)));
  if (files.length > 0) throw outdated(id, `a new use has appeared in ${someOf(files)}`);
  const count = ({ steps }: StagedEdit) => steps.filter(({ kind }) => kind !== "folder").length;
  if (count(fresh) !== count(staged)) throw outdated(id, "some of its edits have ceased to apply");
  const doubtsOf = ({ leftovers }: StagedEdit) =>
    groupBy(
      leftovers.filter(({ isDoubt }) => isDoubt),
      ({ path, text }) => path + text,
    );
  const earlier = doubtsOf(staged);
  const hasNewDoubt = [...doubtsOf(fresh)].some(([line, doubts]) => doubts.length > (earlier.get(line)?.length ?? 0));
  if (hasNewDoubt || fresh.newErrors > staged.newErrors || (fresh.incomplete && !staged.incomplete))
    throw outdated(id, "code that it would break, or that may be a new use, has appeared");
  return { ...fresh, proposal: staged.proposal };
}

async function withIncluded(call: ToolCall, { proposal, title }: StagedEdit, included: Leftover[]): Promise<Proposal> {
  const edits = new Map(Object.entries(proposal?.edits ?? {}));
  for (const { path, edit } of included) edits.set(path, [...(edits.get(path) ?? []), ...(edit ? [edit] : [])]);
  // The agent has read these places, and a server that is not there could add nothing.
  const { files = [], cause = "no server is installed for them" } = proposal?.unchecked ?? {};
  const unchecked = [...files];
  for (const { path } of included.filter((one) => call.isCode(one.path)))
    if ((await call.context.servers.of(path)).chain.length === 0) unchecked.push(path);
  return { title, ...proposal, edits: Object.fromEntries(edits), unchecked: { files: unchecked, cause } };
}

/** `open` are the numbers of the doubts that were neither included nor skipped. */
function assertSafe(
  call: ToolCall,
  id: string,
  staged: StagedEdit,
  open: number[],
  tried: TriedEdit | undefined,
): void {
  const faults = faultsOf(staged);
  const unsettled = `${counted(open.length, "doubt is", "doubts are")} open (${someOf(
    open.map((number) => `u${number}`),
    8,
  )}). Pass each in include, to change it too, or in skip`;
  const subject = tried ? "with what is included, its check" : "its preview";
  const problems = [
    ...(open.length > 0 ? [unsettled] : []),
    ...(faults
      ? [`${subject} ${faults}. Mend the cause and preview again, or pass force=true to apply it as it is`]
      : []),
  ];
  if (problems.length === 0) return;
  call.incomplete(...(tried?.trial.gaps ?? []));
  throw new HspError(
    [`Stage ${id} was not applied: ${problems.join("; and ")}.`, ...errorRows(call, tried?.trial.errors ?? [])].join(
      "\n",
    ),
  );
}

async function assertPermitted(call: ToolCall, id: string, stage: Stage, staged: StagedEdit): Promise<void> {
  const denial = await tellHooks(call, "write", id, { ...stage, options: [staged] });
  if (denial) throw new HspError(denial);
}

function spellingChanged(id: string, { watch }: StagedEdit): HspError {
  return outdated(id, `a file that spells ${someOf(watch.words, 2)} changed`);
}

/** Names the files that are not as they were just before the edit, or just after it. */
async function changedFiles(call: ToolCall, staged: StagedEdit, side: "before" | "after"): Promise<string> {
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
    ...[...present].filter((file) => digestOnDisk(file) !== expected.get(file)),
  ];
  return someOf([...new Set(changed)].map((file) => call.display(file)));
}

function outdated(id: string, why: string): HspError {
  return new HspError(`Stage ${id} was not applied: since its preview, ${why}. Preview the edit again.`);
}

/** Why the edit needs `force`, as words to follow "its preview". Empty if it does not. */
export function faultsOf({ newErrors, incomplete }: StagedEdit): string {
  return [newErrors > 0 && `had ${counted(newErrors, "new error")}`, incomplete && "was incomplete"]
    .filter(Boolean)
    .join(" and ");
}

export function errorRows(call: ToolCall, errors: TriedEdit["trial"]["errors"]): string[] {
  const rows = errors
    .slice(0, MAX_ERROR_ROWS)
    .flatMap((error, index) => [
      ...(error.path === errors[index - 1]?.path ? [] : [call.display(error.path)]),
      `  ${findingText(error, error.sourceLine)}`,
    ]);
  return errors.length > MAX_ERROR_ROWS ? [...rows, `... +${errors.length - MAX_ERROR_ROWS} more errors`] : rows;
}
