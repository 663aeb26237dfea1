import { basename } from "node:path";
import { type FileEdit, overlayOf, type Proposal } from "../api/edits.ts";
import { type FileReport, type Finding, severityOf } from "../api/impact.ts";
import { moduleNames } from "../impact/dependents.ts";
import { diagnose } from "../impact/diagnostics.ts";
import { newErrors } from "../impact/new-errors.ts";
import { DIAGNOSTICS } from "../lsp/replies.ts";
import { type Caveat, caveatOf, skippedFiles } from "../model/caveats.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { afterMoves } from "../model/moves.ts";
import { Source } from "../model/source.ts";
import { inverted, touches } from "../model/splices.ts";
import { describeCaveat } from "../session/caveat-words.ts";
import type { ToolCall } from "../session/tool-call.ts";
import type { Plan } from "./plan.ts";

const MAX_CHECKED = 1000;

/** What trying an edit in the servers' memory showed. */
export interface TrialResult {
  /** The files that were tried, by their paths before the edit. */
  files: string[];
  /** By their paths and lines after the edit. */
  errors: (Finding & { path: string })[];
  /** Checks that should have run and did not. */
  gaps: Caveat[];
  /** What these servers can never tell before the files are written. */
  limits: Caveat[];
}

/** Shows the servers the edited texts, and finds the errors that the touched files and their dependents did not have. */
export async function tryPlan(
  call: ToolCall,
  plan: Plan,
  dependents: string[],
  proposal: Proposal,
): Promise<TrialResult> {
  const { unchecked } = proposal;
  const touched = new Set(plan.changes.map(({ path }) => path));
  const unchanged = [...new Set(dependents)].flatMap((path): FileEdit | [] => {
    const before = touched.has(path) ? undefined : call.readable(path);
    return before ? { path, to: afterMoves(plan.moves, path), before, after: before, splices: [] } : [];
  });
  const all = [...plan.changes, ...unchanged].filter(
    ({ path, to, after }) => after && (call.isCode(to) || call.isCode(path)),
  );
  const tried = all.slice(0, MAX_CHECKED);
  const result: TrialResult = {
    files: tried.map(({ path }) => path),
    errors: (proposal.errors ?? []).map(({ path, message, line, character }) => ({
      path,
      message,
      server: "hsp",
      range: { start: { line, character }, end: { line, character } },
    })),
    gaps: [],
    limits: [],
  };
  if (all.length > tried.length)
    result.gaps.push({
      kind: "limit",
      done: MAX_CHECKED,
      total: all.length,
      things: "files were checked",
      advice: "run the project's compiler afterwards",
    });
  const skipped = tried.filter(({ path }) => unchecked?.files.includes(path));
  if (unchecked && skipped.length > 0)
    result.limits.push({
      kind: "skipped",
      files: skipped.map(({ to }) => call.display(to)),
      what: "not checked",
      cause: caveatOf({ message: unchecked.cause }),
    });
  for (const own of groupBy(
    tried.filter((one) => !skipped.includes(one)),
    ({ to }) => call.router.routeOf(to),
  ).values())
    await tryRoute(call, plan, own, proposal, result);
  // What a server always lacks in this project is lacking on both sides of the comparison.
  const isOnBothSides = (caveat: Caveat) => caveat.kind === "known-gap" && caveat.method === DIAGNOSTICS;
  result.limits = uniqueBy([...result.limits, ...call.caveats.filter(isOnBothSides)], describeCaveat);
  call.caveats = call.caveats.filter((caveat) => !isOnBothSides(caveat));
  return result;
}

async function tryRoute(
  call: ToolCall,
  plan: Plan,
  changes: FileEdit[],
  { keepsMeaning, assumes, carries }: Proposal,
  result: TrialResult,
): Promise<void> {
  const { server, blind } = await judgeOf(call, changes[0]?.to ?? "", plan);
  const reports = await diagnose(
    call,
    changes.map(({ to }) => to),
    { ...assumes, ...overlayOf(plan.changes) },
    { only: server },
  );
  const errorsOf = (report?: FileReport) => report?.findings.filter((finding) => severityOf(finding) === 1) ?? [];
  // Only a file with errors needs to be compared with what it had.
  const suspects = changes.filter(({ before }, index) => before && errorsOf(reports[index]).length > 0);
  const baselines = await diagnose(
    call,
    suspects.map(({ path }) => path),
    {},
    { only: server },
  );
  const moved = plan.changes.filter(({ path, to }) => path !== to);
  const assets = moved.filter(({ to }) => !call.isCode(to)).map(({ to }) => basename(to));
  const movedNames = [...plan.moves.map(({ from }) => from), ...moved.map(({ path }) => path)].flatMap((file) =>
    moduleNames(call, file),
  );
  const limit = (message: string) => result.limits.push(caveatOf({ message }));
  for (const [index, change] of changes.entries()) {
    const { before, after = new Source("", "") } = change;
    let errors = newErrors(
      before && { text: before.text, findings: errorsOf(baselines[suspects.indexOf(change)]) },
      { text: after.text, findings: errorsOf(reports[index]) },
      { keepsMeaning },
    );
    if (change.to === carries?.to && errors.length > 0) {
      const [origin] = await diagnose(call, [carries.from], {}, { only: server });
      errors = newErrors(
        { text: call.source(carries.from).text, findings: errorsOf(origin) },
        { text: after.text, findings: errors },
      );
    }
    for (const error of errors.filter((one) => !blind || isLeftBehind(call, change, after, one, movedNames))) {
      if (assets.some((name) => after.line(error.range.start.line).includes(name)))
        limit("no server can be shown the new path of a file that is not source, so its imports were not checked");
      else result.errors.push({ ...error, path: change.to });
    }
  }
  if (blind)
    limit(
      `${blind} cannot follow imports to a file that is not on disk yet, so only imports of the old paths were checked`,
    );
  const gaps = [...reports, ...baselines].flatMap(({ path, gaps }) =>
    gaps.map((cause) => ({ file: call.display(path), cause })),
  );
  const isLimit = ({ kind }: Caveat) => kind === "needs-saved-text" || kind === "linter-failed";
  result.limits.push(...gaps.flatMap(({ cause }) => (isLimit(cause) ? cause : [])));
  result.gaps.push(
    ...skippedFiles(
      gaps.filter(({ cause }) => !isLimit(cause)),
      "not checked",
    ),
  );
}

/** For an edit that makes a file: a `server` to ask in place of one that is `blind` to files that are not on disk. */
async function judgeOf(call: ToolCall, file: string, { changes }: Plan): Promise<{ server?: string; blind?: string }> {
  if (!call.router.routeOf(file) || !changes.some(({ path, to, before, after }) => after && (!before || path !== to)))
    return {};
  const chain = await call.chainOf(file);
  const { blindToNewFiles = [] } = await chain.route.module();
  const installed = chain.orderFor(DIAGNOSTICS).filter((server) => chain.launchesOf(server).specs.length > 0);
  const able = installed.find(({ name }) => !blindToNewFiles.includes(name));
  if (able === installed[0]) return {};
  return able ? { server: able.name } : { blind: installed[0]?.name };
}

/** Whether an error is on a line that names a moved module and that the edit does not touch. */
function isLeftBehind(
  call: ToolCall,
  change: FileEdit,
  after: Source,
  { range }: Finding,
  movedNames: string[],
): boolean {
  const { line, character } = range.start;
  const start = after.offsetAt({ line, character: 0 });
  const edited = touches(inverted(change.before?.text ?? "", change.splices), start, start + after.line(line).length);
  // An error on the bare name is about something that a package passes on under its module's name, and a tag
  // that bears the name is no import.
  const words = call
    .wordsOf(change.to)
    .onLine(after, line)
    .filter((word) => word.character !== character && !/<\/?$/.test(after.line(line).slice(0, word.character)));
  return !edited && change.path === change.to && words.some(({ name }) => movedNames.includes(name));
}
