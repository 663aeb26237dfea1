import { basename, dirname } from "node:path";
import { type FileEdit, overlayOf, type Proposal } from "../api/edits.ts";
import { distinctFindings, type FileReport, type Finding, severityOf } from "../api/impact.ts";
import { diagnose } from "../impact/diagnostics.ts";
import { newErrors } from "../impact/new-errors.ts";
import { DIAGNOSTICS } from "../lsp/replies.ts";
import { type Caveat, caveatOf, skippedFiles } from "../model/caveats.ts";
import { clip, counted, groupBy, uniqueBy } from "../model/lists.ts";
import { afterMoves } from "../model/moves.ts";
import { Source } from "../model/source.ts";
import { inverted, touches } from "../model/splices.ts";
import { now } from "../model/waiting.ts";
import type { ToolCall } from "../session/tool-call.ts";
import type { Plan } from "./plan.ts";

const MAX_CHECKED = 1000;
/** The less likely dependents are tried for about this long, in batches that double. */
const OTHERS_WITHIN_MS = 2000;
const FIRST_BATCH = 25;

/** What trying an edit in the servers' memory showed. */
export interface TrialResult {
  /** How many files were tried. */
  count: number;
  /** The likely ones among them and those with new errors, by their paths before the edit. */
  files: string[];
  /** By their paths and lines after the edit. */
  errors: (Finding & { path: string; sourceLine?: string })[];
  /** Checks that should have run and did not. */
  gaps: Caveat[];
  /** What these servers can never tell before the files are written. */
  limits: Caveat[];
}

/** Shows the servers the edited texts, and finds the errors that the touched files and their dependents did not have. */
export async function tryPlan(
  call: ToolCall,
  plan: Plan,
  { likely, others }: { likely: string[]; others: string[] },
  proposal: Proposal,
): Promise<TrialResult> {
  const { unchecked } = proposal;
  const taken = new Set(plan.changes.map(({ path }) => path));
  const unchanged = (path: string): FileEdit | [] => {
    const before = taken.has(path) ? undefined : call.readable(path);
    taken.add(path);
    return before ? { path, to: afterMoves(plan.moves, path), before, after: before, splices: [] } : [];
  };
  const all = [...plan.changes, ...likely.flatMap(unchanged)].filter(
    ({ path, to, after }) => after && (call.isCode(to) || call.isCode(path)),
  );
  const tried = all.slice(0, MAX_CHECKED);
  const result: TrialResult = {
    count: tried.length,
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
  const tryAll = async (changes: FileEdit[], into: TrialResult) => {
    const wanted = changes.filter(({ path }) => !unchecked?.files.includes(path));
    for (const own of groupBy(wanted, ({ to }) => call.router.routeOf(to)).values())
      await tryRoute(call, plan, own, proposal, into);
  };
  await tryAll(tried, result);
  const left = others.flatMap(unchanged);
  for (let size = FIRST_BATCH, end = now() + OTHERS_WITHIN_MS; left.length > 0 && now() < end; size *= 2) {
    const batch = left.splice(0, size);
    // A distant file that no server can check is no reason to ask for `force`.
    await tryAll(batch, { ...result, gaps: result.limits });
    result.count += batch.length;
    result.files.push(...batch.flatMap(({ path, to }) => (result.errors.some((one) => one.path === to) ? path : [])));
  }
  if (left.length > 0)
    result.limits.push(
      caveatOf({ message: `there was no time for ${counted(left.length, "more file")} that import it` }),
    );
  // What a server always lacks in this project is lacking on both sides of the comparison.
  const isOnBothSides = (caveat: Caveat) => caveat.kind === "known-gap" && caveat.method === DIAGNOSTICS;
  result.limits = uniqueBy([...result.limits, ...call.caveats.filter(isOnBothSides)], (one) => JSON.stringify(one));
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
  const { blindToNewFolders } = (await call.router.routeOf(changes[0]?.to ?? "")?.module()) ?? {};
  if (blindToNewFolders && changes.length > 1 && changes.some(({ to }) => call.isGone(dirname(to)))) {
    const message = "its server cannot follow imports into a folder that is not on disk yet";
    const files = changes.map(({ to }) => call.display(to));
    return void result.limits.push({ kind: "skipped", files, what: "not checked", cause: caveatOf({ message }) });
  }
  const { server, blind } = await judgeOf(call, changes[0]?.to ?? "", plan);
  const linters = server ? [] : plan.changes.flatMap(({ path, to }) => [path, to]);
  const reports = await diagnose(
    call,
    changes.map(({ to }) => to),
    { ...assumes, ...overlayOf(plan.changes) },
    { only: server, linters },
  );
  const errorsOf = (report?: FileReport) => report?.findings.filter((finding) => severityOf(finding) === 1) ?? [];
  // Only a file with errors needs to be compared with what it had.
  const suspects = changes.filter(({ before }, index) => before && errorsOf(reports[index]).length > 0);
  const baselines = await diagnose(
    call,
    suspects.map(({ path }) => path),
    {},
    { only: server, linters },
  );
  const moved = plan.changes.filter(({ path, to }) => path !== to);
  const assets = moved.filter(({ to }) => !call.isCode(to)).map(({ to }) => basename(to));
  const movedNames = [...plan.moves.map(({ from }) => from), ...moved.map(({ path }) => path)].flatMap((file) =>
    call.context.impact.moduleNames(file),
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
    for (const error of distinctFindings(errors)) {
      const sourceLine = after.line(error.range.start.line);
      if (blind && !isLeftBehind(call, change, after, error, movedNames)) continue;
      if (assets.some((name) => sourceLine.includes(name)))
        limit("no server can be shown the new path of a file that is not source, so its imports were not checked");
      else result.errors.push({ ...error, path: change.to, sourceLine: clip(sourceLine.trim(), 160) });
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
