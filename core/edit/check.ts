import { basename } from "node:path";
import type { Location, LocationLink } from "vscode-languageserver-protocol";
import { DEFINITION } from "../code/symbols.ts";
import { diagnose, type FileReport, type Finding } from "../impact/diagnostics.ts";
import { introduced } from "../impact/new-errors.ts";
import { isKind } from "../model/errors.ts";
import { groupBy, someOf } from "../model/lists.ts";
import { afterMoves } from "../model/moves.ts";
import { fromUri } from "../model/paths.ts";
import type { Place } from "../model/place.ts";
import { CANNOT_SEE_UNSAVED, DIAGNOSTICS, type Overlay, type Verdict } from "../model/query.ts";
import type { Source } from "../model/source.ts";
import { inverted, type Splice, touches } from "../model/splices.ts";
import { realPath } from "../os/disk.ts";
import type { Chain } from "../routing/chain.ts";
import { about, askAll, at } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";
import type { Change, Plan } from "./plan.ts";

const MAX_CHECKED = 1000;

/** What trying an edit in the servers' memory showed. */
export interface Check {
  /** The files that were tried, by their paths before the edit. */
  files: string[];
  /** By their paths and lines after the edit. */
  errors: (Finding & { path: string })[];
  /** Why a check that should have run did not. */
  gaps: string[];
  /** What these servers can never tell before the files are written. */
  limits: string[];
}

export interface CheckOptions {
  dependents: string[];
  /** Set for an edit that keeps the code's meaning, so that an error which stays in its place is the same error. */
  refactors?: boolean;
  /** Words that an import of a moved file spells. */
  moduleWords?: string[];
}

/** Shows the servers the edited texts, and finds the errors that the touched files and their dependents did not have. */
export async function checkPlan(call: ToolCall, plan: Plan, options: CheckOptions): Promise<Check> {
  const touched = new Set(plan.changes.map(({ path }) => path));
  const unchanged = [...new Set(options.dependents)].flatMap((path): Change | [] => {
    const before = touched.has(path) ? undefined : call.readable(path);
    return before ? { path, to: afterMoves(plan.moves, path), before, after: before, splices: [] } : [];
  });
  const all = [...plan.changes, ...unchanged].filter(({ to, after }) => after && isChecked(call, to));
  const tried = all.slice(0, MAX_CHECKED);
  const check: Check = { files: tried.map(({ path }) => path), errors: [], gaps: [], limits: [] };
  if (all.length > tried.length) check.gaps.push(`only ${MAX_CHECKED} of ${all.length} files were checked`);
  const chains = await Promise.all(tried.map(async (change) => ({ change, chain: await call.chainOf(change.to) })));
  const byRoute = groupBy(chains, ({ chain }) => chain.route);
  for (const group of byRoute.values()) {
    const own = group.map(({ change }) => change);
    if (group[0]) await checkRoute(call, plan, own, await judgeOf(call, group[0].chain, plan), options, check);
  }
  // What a server always lacks in this project is lacking on both sides of the comparison.
  for (const { chain } of chains)
    for (const methods of Object.values(chain.configuration.caveats ?? {}))
      if (call.caveats.delete(methods[DIAGNOSTICS] ?? "")) check.limits.push(methods[DIAGNOSTICS] ?? "");
  return { ...check, gaps: [...new Set(check.gaps)], limits: [...new Set(check.limits)] };
}

/** Where the names at places in the edited texts would be declared. */
export async function definitionsAfter(call: ToolCall, plan: Plan, places: Place[]): Promise<Place[][]> {
  const queries = places.map((place) => at(place));
  const answers = await askAll<Location | (Location | LocationLink)[] | null>(call, DEFINITION, queries, {
    overlay: overlayOf(plan),
  });
  return answers.map((answer) => {
    if (answer.state === "failed" && !isKind(answer.error, "failed", "unsupported")) throw answer.error;
    return [(answer.state === "answered" && answer.value) || []].flat().flatMap((found) => {
      const [uri, { start }] =
        "targetUri" in found ? [found.targetUri, found.targetSelectionRange] : [found.uri, found.range];
      const file = fromUri(uri);
      return file ? { path: realPath(file), ...start } : [];
    });
  });
}

function overlayOf({ changes }: Plan): Overlay {
  const gone = changes.flatMap(({ path, to, before, after }) =>
    before && (!after || path !== to) ? [[path, null]] : [],
  );
  return Object.fromEntries([...gone, ...changes.flatMap(({ to, after }) => (after ? [[to, after.text]] : []))]);
}

export function isChecked(call: ToolCall, file: string): boolean {
  const route = call.router.routeOf(file);
  return route !== undefined && route.kind !== "data";
}

type Report = Pick<FileReport, "path" | "findings" | "gaps">;

/** Who is asked. `blind` names it if it cannot follow an import to a file that the edit has yet to make. */
interface Judge {
  diagnose(files: string[], overlay: Overlay): Promise<Report[]>;
  blind?: string;
}

async function judgeOf(call: ToolCall, chain: Chain, { changes }: Plan): Promise<Judge> {
  const usual = { diagnose: (files: string[], overlay: Overlay) => diagnose(call, files, overlay) };
  if (!changes.some(({ path, to, before, after }) => after && (!before || path !== to))) return usual;
  const { blindToNewFiles = [] } = await chain.route.module();
  const installed = chain.orderFor(DIAGNOSTICS).filter((server) => chain.launchesOf(server).specs.length > 0);
  const able = installed.find(({ name }) => !blindToNewFiles.includes(name));
  if (able === installed[0]) return usual;
  if (!able) return { ...usual, blind: installed[0]?.name };
  return { diagnose: (files, overlay) => diagnoseWith(call, able.name, files, overlay) };
}

async function diagnoseWith(call: ToolCall, server: string, files: string[], overlay: Overlay): Promise<Report[]> {
  const queries = files.map((file) => about(file));
  const answers = await askAll<Verdict>(call, DIAGNOSTICS, queries, { server, overlay });
  return answers.map((answer, index) => {
    const path = files[index] ?? "";
    if (answer.state === "failed") return { path, findings: [], gaps: [answer.error.message] };
    const findings = answer.value.diagnostics.map(({ message, ...rest }) => ({
      ...rest,
      message: typeof message === "string" ? message : message.value,
      server,
    }));
    return { path, findings, gaps: answer.value.state === "settled" ? [] : [answer.value.reason] };
  });
}

async function checkRoute(
  call: ToolCall,
  plan: Plan,
  changes: Change[],
  judge: Judge,
  options: CheckOptions,
  check: Check,
) {
  const reports = await judge.diagnose(
    changes.map(({ to }) => to),
    overlayOf(plan),
  );
  const errorsOf = (report?: Report) => report?.findings.filter(({ severity = 1 }) => severity === 1) ?? [];
  // Only a file with errors needs to be compared with what it had.
  const suspects = changes.filter(({ before }, index) => before && errorsOf(reports[index]).length > 0);
  const baselines =
    suspects.length > 0
      ? await judge.diagnose(
          suspects.map(({ path }) => path),
          {},
        )
      : [];
  const assets = plan.changes
    .filter(({ path, to }) => path !== to && !isChecked(call, to))
    .map(({ to }) => basename(to));
  for (const [index, change] of changes.entries()) {
    const old = errorsOf(baselines[suspects.indexOf(change)]);
    const errors = newErrors(change, old, errorsOf(reports[index]), options.refactors);
    const certain = judge.blind ? errors.filter((error) => isLeftBehind(call, change, error, options)) : errors;
    for (const error of certain) {
      const asset = assets.find((name) => change.after?.line(error.range.start.line).includes(name));
      if (asset)
        check.limits.push(
          "no server can be shown the new path of a file that is not source, so its imports were not checked",
        );
      else check.errors.push({ ...error, path: change.to });
    }
  }
  if (judge.blind)
    check.limits.push(
      `${judge.blind} cannot follow imports to a file that is not on disk yet, so only imports of the old paths were checked`,
    );
  const gaps = [...reports, ...baselines].flatMap(({ path, gaps }) => gaps.map((reason) => ({ path, reason })));
  for (const [reason, files] of groupBy(gaps, (gap) => gap.reason)) {
    if (reason.endsWith(CANNOT_SEE_UNSAVED)) check.limits.push(reason);
    else
      check.gaps.push(`${someOf([...new Set(files.map(({ path }) => call.display(path)))], 3)} not checked: ${reason}`);
  }
}

/** The errors in a file's new text that are not those of its old text, shifted or respelled. */
export function newErrors(
  { before, after, splices }: Pick<Change, "before" | "after" | "splices">,
  old: Finding[],
  now: Finding[],
  refactors = false,
): Finding[] {
  if (!before || !after) return now;
  const shifted = (offset: number, passes: (splice: Splice) => boolean) =>
    splices.filter(passes).reduce((sum, { start, end, text }) => sum + text.length - (end - start), offset);
  const isSame = (one: Finding, other: Finding) => {
    const [start, end] = [before.offsetAt(one.range.start), before.offsetAt(one.range.end)];
    const offset = after.offsetAt(other.range.start);
    const first = shifted(start, (splice) => splice.end <= start && splice.start < start);
    const last = shifted(end, (splice) => splice.end <= end);
    return one.code === other.code && first <= offset && offset <= Math.max(first, last - 1);
  };
  const unmatched = [...old];
  const rest = now.filter((finding) => {
    const index = refactors ? unmatched.findIndex((one) => isSame(one, finding)) : -1;
    return index < 0 || unmatched.splice(index, 1).length === 0;
  });
  return introduced({ text: before.text, findings: unmatched }, { text: after.text, findings: rest });
}

/** Whether an error is on a line that names a moved module and that the edit does not touch. */
function isLeftBehind(call: ToolCall, change: Change, { range }: Finding, { moduleWords = [] }: CheckOptions): boolean {
  const after = change.after as Source;
  const { line } = range.start;
  const start = after.offsetAt({ line, character: 0 });
  const edited = touches(inverted(change.before?.text ?? "", change.splices), start, start + after.line(line).length);
  // An error on the bare name is about something that a package passes on under its module's name.
  const words = call
    .wordsOf(change.to)
    .onLine(after, line)
    .filter(({ character }) => character !== range.start.character)
    .map(({ name }) => name);
  return !edited && change.path === change.to && moduleWords.some((word) => words.includes(word));
}
