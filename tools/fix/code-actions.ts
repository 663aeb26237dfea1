import type { CodeAction, Command, Range } from "vscode-languageserver-protocol";
import {
  asFailure,
  type Context,
  clip,
  type Doubt,
  type Finding,
  type HspError,
  overlayOf,
  type Proposal,
  type Query,
  type Spot,
  uniqueBy,
} from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { asProposed, oddFiles, readEdits, type ServerEdits } from "../edits/server-edits.ts";

const CODE_ACTION = "textDocument/codeAction";

/** Each costs a trial. */
const MAX_STAGED = 6;
const MAX_TRIES_FOR_A_FIX = 5;
export interface Fixes {
  /** The diagnostics at the target, as they are now. */
  findings: Finding[];
  proposals: Proposal[];
  /** Actions that were not staged, and why. */
  others: { title: string; kind: string; reason: string }[];
}

interface Offer {
  action: CodeAction;
  server: string;
}

/** The code actions at a spot. Those that come to an edit are proposed, the likeliest first. */
export async function fixesAt(ctx: Context, spot: Spot, kind: string | undefined): Promise<Fixes> {
  await ctx.edits.plan({ edits: { [spot.path]: [] } });
  const findings = await findingsAt(ctx, spot);
  const first = await offersAt(ctx, spot, findings, kind, []);
  const open = oddlyCounted(ctx, spot.path, first);
  const offers = open.length > 0 ? await offersAt(ctx, spot, findings, kind, open) : first;
  const hasQuickFix = offers.some(({ action }) => isQuickFix(action));
  const fixes: Fixes = { findings, proposals: [], others: [] };
  const seen = new Set<string>();
  for (const offer of offers) {
    const { title, kind: own = "" } = offer.action;
    const skip = (reason: string) => fixes.others.push({ title, kind: own, reason });
    if (offer.action.disabled) skip(offer.action.disabled.reason);
    else if (fixes.proposals.length >= MAX_STAGED || (!kind && hasQuickFix && !isQuickFix(offer.action)))
      skip("ask for its kind, or for words of its title, to stage it");
    else {
      const plan = await planFor(ctx, spot.path, offer).catch(asFailure);
      if ("error" in plan) skip(plan.error.message.replace(/ Nothing was \w+\.$/, ""));
      else if (seen.size < seen.add(plan.outcome).size)
        fixes.proposals.push({ title, heading: labelled(title, own), ...plan.edits });
    }
  }
  return fixes;
}

/** A handle's diagnostic is looked up afresh, since its line may have shifted or been mended. */
async function findingsAt(ctx: Context, { path, line, diagnostic }: Spot): Promise<Finding[]> {
  const [report] = await ctx.diagnose([path]);
  for (const gap of report?.failure ? [] : (report?.gaps ?? [])) ctx.incomplete(gap);
  const here = (report?.findings ?? []).filter(({ range }) => range.start.line <= line && line <= range.end.line);
  if (!diagnostic) return here;
  const { code, message, range } = diagnostic.value;
  const same = here.filter((finding) => finding.code === code && finding.message === message);
  const exact = same.filter((finding) => finding.range.start.character === range.start.character);
  if (same.length > 0) return exact.length > 0 ? exact : same;
  throw (
    report?.failure ??
    ctx.error(
      `That diagnostic is no longer reported at ${ctx.display(path)}:L${line + 1}. Call lsp_diagnostics for the current ones.`,
    )
  );
}

/** Asks the chain and each server that reported something, since a server mends only what it has reported itself. */
async function offersAt(
  ctx: Context,
  spot: Spot,
  findings: Finding[],
  kind: string | undefined,
  open: string[],
): Promise<Offer[]> {
  const { linters } = await ctx.servers.of(spot.path);
  const isKind = kind !== undefined && /^(quickfix|refactor|source)(\.|$)/.test(kind);
  const query = (range: Range, reported: Finding[]) =>
    ctx.about(spot.path, {
      range,
      context: {
        diagnostics: reported.map(({ server, ...rest }) => rest),
        triggerKind: 1,
        only: isKind ? [kind] : undefined,
      },
    });
  const whole = rangeOf(ctx, spot);
  const questions = [
    ...findings.map((finding) => ({ server: finding.server, query: query(finding.range, [finding]) })),
    ...(spot.diagnostic ? [] : [undefined, ...linters]).map((server) => ({ server, query: query(whole, []) })),
  ];
  const offers: Offer[] = [];
  const failures: HspError[] = [];
  for (const [index, { server, query: one }] of questions.entries()) {
    const ask = async () =>
      (await ctx.askAll<(CodeAction | Command)[] | null>(CODE_ACTION, [{ ...one, open }], { server }))[0];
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
  for (const { kind: why, message } of failures) if (why !== "unsupported") ctx.incomplete(message);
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
function oddlyCounted(ctx: Context, file: string, offers: Offer[]): string[] {
  const uris = offers.flatMap(({ action: { edit } }) => [
    ...Object.keys(edit?.changes ?? {}),
    ...(edit?.documentChanges ?? []).flatMap((change) => ("textDocument" in change ? change.textDocument.uri : [])),
  ]);
  return oddFiles(
    ctx,
    [...new Set(uris)].map((uri) => ctx.servers.pathOf(uri, file)),
    { file, params: {} },
  );
}

/** The name at a column, or else the line without its indent. */
function rangeOf(ctx: Context, { path, line, character }: Spot): Range {
  const source = ctx.source(path);
  const text = source.line(line);
  const word = character === undefined ? undefined : ctx.search.words(path).at(source, { line, character });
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

/** `outcome` is the same for two actions that leave the files the same. */
async function planFor(
  ctx: Context,
  file: string,
  offer: Offer,
): Promise<{ edits: Omit<Proposal, "title">; outcome: string }> {
  let found = await editsOf(ctx, { file, params: {} }, offer);
  const open = oddFiles(ctx, [...found.texts.keys()], { file, params: {} });
  if (open.length > 0) found = await editsOf(ctx, { file, params: {}, open }, offer);
  const changes = await ctx.edits.plan(asProposed(found));
  if (changes.length === 0) throw ctx.error("it changes nothing");
  const doubts: Doubt[] = [];
  for (const { path, before, after } of changes) {
    const rules = await ctx.files.route(path)?.module();
    if (before && after) doubts.push(...((await rules?.fixDoubts?.(path, after.text, ctx)) ?? []));
  }
  return { edits: { ...asProposed(found), doubts }, outcome: JSON.stringify(overlayOf(changes)) };
}

/** An action carries its edit, or gets it when it is resolved, or has a command that sends it. */
async function editsOf(ctx: Context, query: Query, { action: listed, server }: Offer): Promise<ServerEdits> {
  let action = listed;
  if (!action.edit && (action.data !== undefined || !action.command)) {
    const [answer] = await ctx.askAll<CodeAction | null>("codeAction/resolve", [{ ...query, params: action }], {
      server,
    });
    if (answer?.state === "answered") action = answer.value ?? action;
    else if (answer?.error.kind !== "unsupported") throw answer?.error;
  }
  if (action.edit || !action.command) return readEdits(ctx, action.edit ? [action.edit] : []);
  const { command, arguments: args } = action.command;
  const { onlyEdits } = await routeOf(ctx, query.file).module();
  if (!onlyEdits?.(command, action.kind ?? ""))
    throw ctx.error(`it runs ${command}, which may do more than edit, so a preview cannot run it`);
  const run = { ...query, params: { command, arguments: args } };
  return readEdits(ctx, await ctx.servers.commandEdits(server, run));
}

export function labelled(title: string, kind: string): string {
  return clip(title.replace(/\s+/g, " "), 200) + (kind && ` [${kind}]`);
}
