import type { CodeAction, Command, Range, WorkspaceEdit } from "vscode-languageserver-protocol";
import { pathOf } from "../code/locations.ts";
import { isNamed, outlineIfAny } from "../code/outline.ts";
import type { Spot } from "../code/targets.ts";
import { diagnose, type Finding } from "../impact/diagnostics.ts";
import { HspError } from "../model/errors.ts";
import { uniqueBy } from "../model/lists.ts";
import { COMMAND_EDITS, type Query } from "../model/query.ts";
import { touches } from "../model/splices.ts";
import { about, asFailure, askAll } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { checkoutOf } from "./bounds.ts";
import { checkPlan, isChecked } from "./check.ts";
import { type Draft, routesAround, spellings } from "./draft.ts";
import { type Plan, planOf } from "./plan.ts";
import { oddFiles, type Proposal, proposalOf } from "./proposal.ts";
import { importersOf } from "./rename.ts";

const CODE_ACTION = "textDocument/codeAction";

/** Each costs a trial. */
const MAX_STAGED = 6;
const MAX_TRIES_FOR_A_FIX = 5;
/** For a route that does not say which of its servers' commands are safe to run. */
const SOUNDS_LIKE_AN_EDIT = /apply|edit|fix|refactor|organi[sz]e|import|extract|inline/i;

export interface Fixes {
  /** The diagnostics at the target, as they are now. */
  findings: Finding[];
  drafts: (Draft & { kind: string; server: string })[];
  /** Actions that were not staged, and why. */
  others: { title: string; kind: string; reason: string }[];
}

interface Offer {
  action: CodeAction;
  server: string;
}

/** The code actions at a spot. Those that come to an edit are worked out and tried, the likeliest first. */
export async function draftFixes(call: ToolCall, spot: Spot, kind: string | undefined): Promise<Fixes> {
  const checkout = checkoutOf(call, spot.path);
  const findings = await findingsAt(call, spot);
  const first = await offersAt(call, spot, findings, kind, []);
  const open = oddlyCounted(call, spot.path, first);
  const offers = open.length > 0 ? await offersAt(call, spot, findings, kind, open) : first;
  const hasQuickFix = offers.some(({ action }) => isQuickFix(action));
  const fixes: Fixes = { findings, drafts: [], others: [] };
  const seen = new Set<string>();
  for (const offer of offers) {
    const { title, kind: own = "" } = offer.action;
    const skip = (reason: string) => fixes.others.push({ title, kind: own, reason });
    if (offer.action.disabled) skip(offer.action.disabled.reason);
    else if (fixes.drafts.length >= MAX_STAGED || (!kind && hasQuickFix && !isQuickFix(offer.action)))
      skip("ask for its kind, or for words of its title, to stage it");
    else {
      const plan = await planFor(call, checkout, spot.path, offer).catch(asFailure);
      if ("error" in plan) skip(plan.error.message.replace(" Nothing was staged.", ""));
      else if (seen.size < seen.add(JSON.stringify(plan.steps)).size)
        fixes.drafts.push({ ...(await tried(call, title, plan)), kind: own, server: offer.server });
    }
  }
  return fixes;
}

/** A handle's diagnostic is looked up afresh, since its line may have shifted or been mended. */
async function findingsAt(call: ToolCall, { path, line, diagnostic }: Spot): Promise<Finding[]> {
  const [report] = await diagnose(call, [path]);
  for (const gap of report?.failure ? [] : (report?.gaps ?? [])) call.caveats.add(gap);
  const here = (report?.findings ?? []).filter(({ range }) => range.start.line <= line && line <= range.end.line);
  if (!diagnostic) return here;
  const { code, message, range } = diagnostic.value;
  const same = here.filter((finding) => finding.code === code && finding.message === message);
  const exact = same.filter((finding) => finding.range.start.character === range.start.character);
  if (same.length > 0) return exact.length > 0 ? exact : same;
  throw (
    report?.failure ??
    new HspError(
      `That diagnostic is no longer reported at ${call.display(path)}:L${line + 1}. Call lsp_diagnostics for the current ones.`,
    )
  );
}

/** Asks the chain and each server that reported something, since a server mends only what it has reported itself. */
async function offersAt(
  call: ToolCall,
  spot: Spot,
  findings: Finding[],
  kind: string | undefined,
  open: string[],
): Promise<Offer[]> {
  const chain = await call.chainOf(spot.path);
  const linters = chain.linters.filter((linter) => chain.launchesOf(linter).specs.length > 0).map(({ name }) => name);
  const isKind = kind !== undefined && /^(quickfix|refactor|source)(\.|$)/.test(kind);
  const query = (range: Range, reported: Finding[]) =>
    about(spot.path, {
      range,
      context: {
        diagnostics: reported.map(({ server, ...rest }) => rest),
        triggerKind: 1,
        only: isKind ? [kind] : undefined,
      },
    });
  const whole = rangeOf(call, spot);
  const questions = [
    ...findings.map((finding) => ({ server: finding.server, query: query(finding.range, [finding]) })),
    ...(spot.diagnostic ? [] : [undefined, ...linters]).map((server) => ({ server, query: query(whole, []) })),
  ];
  const offers: Offer[] = [];
  const failures: HspError[] = [];
  for (const [index, { server, query: one }] of questions.entries()) {
    const ask = async () =>
      (await askAll<(CodeAction | Command)[] | null>(call, CODE_ACTION, [{ ...one, open }], { server }))[0];
    let answer = await ask();
    // While a server's own check of an edited file is pending, it may wait a moment and then offer no quick fix.
    const lacksFix = () => answer?.state === "answered" && !answer.value?.map(asAction).some(isQuickFix);
    for (let tries = 1; index < findings.length && tries < MAX_TRIES_FOR_A_FIX && lacksFix(); tries++)
      answer = await ask();
    if (answer?.state === "failed") failures.push(answer.error);
    else if (answer)
      for (const found of answer.value ?? []) offers.push({ action: asAction(found), server: answer.server });
  }
  if (failures.length === questions.length) throw failures[0];
  for (const { kind: why, message } of failures) if (why !== "unsupported") call.caveats.add(message);
  const isWanted = ({ action }: Offer) =>
    !kind ||
    (isKind
      ? `${action.kind ?? "quickfix"}.`.startsWith(`${kind}.`)
      : action.title.toLowerCase().includes(kind.toLowerCase()));
  const rank = ({ action }: Offer) =>
    (isQuickFix(action) ? 0 : 4) + (isSilencer(action) ? 2 : 0) + (action.isPreferred ? 0 : 1);
  return uniqueBy(offers.filter(isWanted), ({ action }) => `${action.kind} ${action.title}`).sort(
    (a, b) => rank(a) - rank(b),
  );
}

/** The other files that the actions edit and that must be open for their columns to be right. */
function oddlyCounted(call: ToolCall, file: string, offers: Offer[]): string[] {
  const uris = offers.flatMap(({ action: { edit } }) => [
    ...Object.keys(edit?.changes ?? {}),
    ...(edit?.documentChanges ?? []).flatMap((change) => ("textDocument" in change ? change.textDocument.uri : [])),
  ]);
  return oddFiles(
    call,
    [...new Set(uris)].map((uri) => pathOf(call, uri, file)),
    { file, params: {} },
  );
}

/** The name at a column, or else the line without its indent. */
function rangeOf(call: ToolCall, { path, line, character }: Spot): Range {
  const source = call.source(path);
  const text = source.line(line);
  const word = character === undefined ? undefined : call.wordsOf(path).at(source, { line, character });
  const start = word?.character ?? character ?? text.length - text.trimStart().length;
  const end = character === undefined ? Math.max(start, text.trimEnd().length) : start + (word?.name.length ?? 0);
  return { start: { line, character: start }, end: { line, character: end } };
}

function asAction(found: CodeAction | Command): CodeAction {
  return typeof found.command === "string" ? { title: found.title, command: found as Command } : (found as CodeAction);
}

function isQuickFix({ kind }: CodeAction): boolean {
  return !kind || kind.startsWith("quickfix");
}

/** Hiding a diagnostic is seldom the fix that is wanted. */
function isSilencer({ title }: CodeAction): boolean {
  return /\b(ignore|suppress|disable|noqa)\b/i.test(title);
}

async function planFor(call: ToolCall, checkout: string, file: string, offer: Offer): Promise<Plan> {
  let proposal = await editsOf(call, { file, params: {} }, offer);
  const open = oddFiles(call, [...proposal.texts.keys()], { file, params: {} });
  if (open.length > 0) proposal = await editsOf(call, { file, params: {}, open }, offer);
  const plan = await planOf(call, checkout, proposal);
  if (plan.steps.length === 0) throw new HspError("it changes nothing");
  return plan;
}

/** An action carries its edit, or gets it when it is resolved, or has a command that sends it. */
async function editsOf(call: ToolCall, query: Query, { action: listed, server }: Offer): Promise<Proposal> {
  let action = listed;
  if (!action.edit && (action.data !== undefined || !action.command)) {
    const [answer] = await askAll<CodeAction | null>(call, "codeAction/resolve", [{ ...query, params: action }], {
      server,
    });
    if (answer?.state === "answered") action = answer.value ?? action;
    else if (answer?.error.kind !== "unsupported") throw answer?.error;
  }
  if (action.edit || !action.command) return proposalOf(call, action.edit ? [action.edit] : []);
  const { command, arguments: args } = action.command;
  const { onlyEdits = (name: string) => SOUNDS_LIKE_AN_EDIT.test(name) } = await call.routeOf(query.file).module();
  if (!onlyEdits(command, action.kind ?? ""))
    throw new HspError(`it runs ${command}, which may do more than edit, so a preview cannot run it`);
  const run = { ...query, params: { command, arguments: args } };
  const [answer] = await askAll<WorkspaceEdit[]>(call, COMMAND_EDITS, [run], { server, overlay: {} });
  if (answer?.state !== "answered") throw answer?.error;
  return proposalOf(call, answer.value);
}

/** Other files can break only through a declaration that the edit touches. A new use matters only if its heading changes. */
async function tried(call: ToolCall, title: string, plan: Plan): Promise<Draft> {
  const sources = plan.changes.filter(({ path, before }) => before && isChecked(call, path));
  const [names, headings] = [new Set<string>(), new Set<string>()];
  for (const { path, splices, after } of sources) {
    const source = call.source(path);
    for (const declared of (await outlineIfAny(call, path)).filter((one) => !one.local && isNamed(one))) {
      const { name, range, line } = declared;
      const isTouched = (start: number, end: number) => !after || touches(splices, start, end);
      if (isTouched(source.offsetAt(range.start), source.offsetAt(range.end))) names.add(name);
      if (isTouched(source.offsetAt(declared), source.offsetAt({ line, character: source.line(line).length })))
        headings.add(name);
    }
  }
  const routes = routesAround(
    call,
    sources.map(({ path }) => path),
  );
  const users = (await spellings(call, plan.checkout, [...names])).map(({ path }) => path);
  const related = users.filter((file) => routes.includes(call.router.routeOf(file)?.id ?? ""));
  const dependents = [...related, ...(plan.moves.length > 0 ? await importersOf(call, plan) : [])];
  const check = await checkPlan(call, plan, { dependents });
  const words = [...headings];
  return { title, plan, check, symbols: words, watch: { words, routes }, unresolved: [], mentions: [] };
}
