import { hash } from "node:crypto";
import { parse } from "node:path";
import type { PreviewOptions, Proposal } from "../api/edits.ts";
import type { StageEvent } from "../api/hooks.ts";
import { search } from "../code/text-matches.ts";
import { describeProblem } from "../config/layers.ts";
import { caveatOf } from "../model/caveats.ts";
import { HspError } from "../model/errors.ts";
import { afterMoves } from "../model/moves.ts";
import { statOf } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { leftoversOf } from "./leftovers.ts";
import { digestOnDisk, type Plan, planOf } from "./plan.ts";
import { type Stage, type StagedEdit, Stages, type Watch } from "./stages.ts";
import { type TrialResult, tryPlan } from "./trial.ts";

/** A check of the written files also shows new warnings, which is worth the wait only for so many. */
const MAX_CHECKED_TWICE = 30;

/** A proposal that has been bounded and tried, and that nothing has written. */
export interface TriedEdit {
  proposal: Proposal;
  plan: Plan;
  trial: TrialResult;
  staged: StagedEdit;
}

/** Tries the proposals, and keeps them as the alternatives of one stage. */
export async function stageProposals(call: ToolCall, proposals: Proposal[], options: PreviewOptions) {
  if (proposals.length === 0 || proposals.some((proposal) => typeof proposal?.title !== "string"))
    throw new HspError("ctx.edits.propose needs a proposal with a title. See docs/adding-a-tool.md.");
  if (call.onProposals) {
    call.onProposals(proposals);
    return { id: "", options: [] };
  }
  const repeat = call.tool && { name: call.tool.name, args: options.repeatWith ?? call.tool.args, root: call.root };
  const tried: TriedEdit[] = [];
  for (const proposal of proposals) tried.push(await tryProposal(call, proposal));
  const moved = call.fileThatMoved();
  if (moved && !call.isLibrary(moved))
    throw new HspError(`${call.display(moved)} changed during the preview. Call again.`);
  const subject = options.subject ?? JSON.stringify(repeat ?? proposals[0]?.title);
  const stage = { subject, repeat, options: tried.map(({ staged }) => staged) };
  const { id, dropped } = new Stages(call).add(stage);
  for (const old of dropped) await tellHooks(call, "discard", old, stage, `replaced by ${id}`);
  await tellHooks(call, "stage", id, stage);
  return { id, options: tried };
}

export async function tryProposal(call: ToolCall, proposal: Proposal): Promise<TriedEdit> {
  const { title, keepsMeaning = false, doubts = [], mentions = [] } = proposal;
  const plan = await planOf(call, proposal);
  const { checkout, steps, moves, changes } = plan;
  if (steps.length === 0) throw new HspError(`"${title}" changes nothing, so nothing was staged.`);
  const sources = changes.filter(({ path, before }) => before && call.isCode(path));
  // The disk has the earlier text, so this asks what taking the edit back would touch.
  const reverse = sources.map(({ path, to, before, after }) => ({
    path,
    before: path === to ? after?.text : undefined,
    after: before?.text,
  }));
  const reach = changes.every(({ path, to, after }) => after && path === to) ? "likely" : "direct";
  const { impact } = call.context;
  const likely = proposal.check ?? (await impact.dependents(reverse, reach));
  // An edit that changes no type, or whose tool has accounted for every use, cannot break files further away.
  const isContained = keepsMeaning || (proposal.check && doubts.length === 0);
  const others = isContained ? [] : await impact.dependents(reverse, "all");
  const trial = await tryPlan(call, plan, { likely, others }, proposal);
  const own = [...new Set(sources.map(({ path }) => call.routeOf(path)))];
  // Without its module, a route lacks the rules that correct its servers.
  for (const problem of call.problems.filter(({ file }) =>
    own.some(({ id }) => parse(file).name === id && /\.[cm]?[jt]s$/.test(file)),
  ))
    call.incomplete(caveatOf({ message: describeProblem(problem) }));
  const watch = {
    words: proposal.watch ?? (await impact.touchedNames(reverse)),
    routes: call.table.routes
      .filter((route) => own.some((one) => call.table.areRelated(one, route)))
      .map(({ id }) => id),
  };
  const isOpen = trial.errors.length + trial.gaps.length + trial.limits.length + moves.length > 0;
  const isCleared =
    keepsMeaning &&
    !isOpen &&
    Object.keys(proposal.assumes ?? {}).length === 0 &&
    trial.files.length > MAX_CHECKED_TWICE;
  const staged: StagedEdit = {
    title,
    keepsMeaning,
    carries: proposal.carries,
    checkout,
    steps,
    moves,
    files: changes.map(({ path }) => path),
    symbols: proposal.symbols ?? [],
    carried: carriedDigests(plan),
    checked: trial.files,
    watch,
    fingerprint: await fingerprintOf(call, checkout, watch),
    cleared: isCleared ? digestOf(call, trial.files) : undefined,
    newErrors: trial.errors.length,
    incomplete: call.caveats.length + trial.gaps.length > 0,
    leftovers: leftoversOf(call, doubts, mentions),
    proposal: doubts.length + mentions.length > 0 ? { ...proposal, doubts: [], mentions: [] } : undefined,
  };
  return { proposal, plan, trial, staged };
}

function carriedDigests({ changes, steps }: Plan): StagedEdit["carried"] {
  const written = new Map(steps.flatMap((step) => (step.kind === "write" ? [[step.path, step.after]] : [])));
  const entries = changes
    .filter(({ path, to }) => path !== to)
    .map(({ path, to }) => {
      const [before, content] = [digestOnDisk(path), written.get(path) ?? written.get(to)];
      return [
        path,
        [before, typeof content === "string" ? hash("sha256", Buffer.from(content, "base64"), "base64") : before],
      ];
    });
  return Object.fromEntries(entries);
}

/** Differs once a file that spells one of the words has been written, made or removed. */
export async function fingerprintOf(call: ToolCall, checkout: string, watch: Watch): Promise<string> {
  return digestOf(call, await watchedFiles(call, checkout, watch));
}

export function digestOf(call: ToolCall, files: string[]): string {
  // Reading through the call lets it notice a file that changes before the preview ends.
  const texts = files.map((file) => [file, hash("sha1", call.readable(file)?.text ?? String(statOf(file)?.mtimeMs))]);
  return hash("sha1", JSON.stringify(texts));
}

export async function watchedFiles(call: ToolCall, checkout: string, { words, routes }: Watch): Promise<string[]> {
  const found = await search(call, [call.router.scopeOf(checkout)], words);
  return found
    .flatMap(({ path, ignored }) => (!ignored && routes.includes(call.router.routeOf(path)?.id ?? "") ? path : []))
    .sort();
}

/** Returns why the stage may not be written, if a hook denies it. */
export function tellHooks(
  call: ToolCall,
  kind: StageEvent["kind"],
  id: string,
  { subject, options }: Stage,
  words?: string,
) {
  const all = (pick: (option: StagedEdit) => string[]) => [...new Set(options.flatMap(pick))];
  const isWritten = kind === "confirm" || kind === "undo";
  return call.workspace.plugins.tellHooks(call, {
    kind,
    stage: id,
    message: words ?? (options.length === 1 ? (options[0]?.title ?? subject) : subject),
    files: all(({ files, moves }) => [...files, ...(isWritten ? files.map((file) => afterMoves(moves, file)) : [])]),
    symbols: all(({ symbols }) => symbols),
  });
}
