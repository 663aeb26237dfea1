import {
  type Context,
  type HookContext,
  type HookKind,
  type HookResult,
  type HostEvent,
  isKind,
  messageOf,
  programName,
  type Route,
  switchValue,
  uniqueBy,
} from "../../core/api/index.ts";
import { buildNamedBy, reachOf } from "../../tools/bus/builds.ts";
import { Bus } from "../../tools/bus/bus.ts";
import { describeEvent, describeNotices } from "../../tools/bus/describe.ts";
import { formatDuration } from "../../tools/bus/durations.ts";
import type { BusEventKind, EventDraft } from "../../tools/bus/events.ts";
import { gateTimeoutMs } from "../../tools/bus/settings.ts";
import { busAt, busesOf, editDenial } from "../../tools/bus/worktrees.ts";
import { commandsIn, type SimpleCommand } from "../shared/shell-line.ts";

/** Hosts give up on a hook after ten minutes, and the agent would then hear nothing. */
const MAX_GATE_MS = 9 * 60_000;
const MAX_BLOCKERS = 5;
const RECORDED: (HookKind & BusEventKind)[] = ["session.start", "session.end", "subagent.start", "subagent.stop"];
/** Words at these would be lost, or would send an agent that has finished back to work. */
const SILENT: HookKind[] = ["session.end", "session.stop", "subagent.stop"];

/** Records an event on the bus, and returns what the agent should hear. It may wait at the build gate. */
export async function onHostEvent(ctx: HookContext, event: HostEvent): Promise<HookResult> {
  ctx.skipUntilChanged(event.kind === "tool.before" ? [] : [new Bus(ctx).location.journal]);
  const lines: string[] = [];
  /** A broken bus costs the agent nothing. Only a setting that the user meant to have an effect is worth its attention. */
  const attempt = <T>(work: Promise<T>, matters = false) =>
    work.catch((error: unknown) => {
      if (matters || isKind(error, "usage")) lines.push(`The agent bus did not check this: ${messageOf(error)}`);
      else process.stderr.write(`hsp: ${messageOf(error)}\n`);
      return undefined;
    });
  const edited = event.uses.flatMap((use) => (use.type === "edit" ? use.files : []));
  const deny = event.kind === "edit.before" ? await attempt(editDenial(ctx, edited), true) : undefined;
  if (deny) return { deny };
  if (event.kind === "tool.before") lines.push(...((await attempt(waitAtGate(ctx, event))) ?? []));
  lines.push(...((await attempt(visit(ctx, await withChangedFiles(ctx, event)))) ?? []));
  return lines.join("\n");
}

/** What a command changed counts as an edit. Only the broker knows it, and the bus alone is no reason to start one. */
async function withChangedFiles(ctx: HookContext, event: HostEvent): Promise<HostEvent> {
  const ran = event.kind === "tool.after" && event.uses.some(({ type }) => type === "shell");
  const changes = ran && switchValue(ctx.system.env.HSP_EDIT_DIAGNOSTICS) !== false ? await ctx.changes() : undefined;
  const files = changes?.files.map(({ path }) => path) ?? [];
  return files.length > 0 ? { ...event, uses: [...event.uses, { type: "edit", files }] } : event;
}

/** One visit for each worktree that the event is about, and so nearly always one. */
async function visit(ctx: Context, event: HostEvent): Promise<string[]> {
  const entries = await entriesOf(ctx, event);
  if (entries.length === 0)
    entries.push({
      bus: new Bus(ctx),
      drafts: RECORDED.filter((kind) => kind === event.kind).map((kind) => ({ kind })),
    });
  const lines: string[] = [];
  for (const { bus } of uniqueBy(entries, ({ bus }) => bus.location.root)) {
    const own = entries.filter((entry) => entry.bus.location.root === bus.location.root);
    const { notices } = await bus.visit({
      drafts: own.flatMap(({ drafts }) => drafts),
      files: own.flatMap(({ files = [] }) => files),
      listen: !SILENT.includes(event.kind),
    });
    lines.push(...describeNotices(notices, bus.viewer));
  }
  return lines;
}

async function entriesOf(
  ctx: Context,
  event: HostEvent,
): Promise<{ bus: Bus; drafts: EventDraft[]; files?: string[] }[]> {
  // A batch also lists the calls that were denied or failed.
  const happened = event.kind.endsWith(".after");
  const inferred = event.kind === "tool.after";
  const touched = event.uses.flatMap((use) =>
    busesOf(ctx, "files" in use ? use.files : []).map(({ bus, paths: files }) =>
      happened && use.type === "edit"
        ? { bus, drafts: [{ kind: "edit" as const, files, inferred }] }
        : { bus, drafts: [], files },
    ),
  );
  const commands = happened ? commandsOf(ctx, event) : [];
  const routes = commands.length > 0 ? (await ctx.registry()).routes : [];
  const ran = commands.flatMap((command) => {
    const drafts = outcomeOf(routes, command);
    const bus = drafts.length > 0 ? busAt(ctx, command.cwd) : undefined;
    return bus ? { bus, drafts } : [];
  });
  return [...touched, ...ran];
}

/** The bus only advises, so when time is up the command runs all the same, and the agent is told why it may fail. */
async function waitAtGate(ctx: Context, event: HostEvent): Promise<string[]> {
  const commands = commandsOf(ctx, event);
  if (commands.length === 0) return [];
  const { routes } = await ctx.registry();
  const builds = commands.filter(({ words }) => buildNamedBy(routes, words));
  const [bus] = builds.flatMap(({ cwd }) => busAt(ctx, cwd) ?? []);
  if (!bus) return [];
  const { root } = bus.location;
  const reach = builds
    .flatMap(({ cwd, words }) => reachOf(ctx, routes, root, cwd, words))
    .map((place) => bus.spell(place));
  // The timeout is read only if it is needed, so that a malformed one never reaches an agent that is alone.
  if ((await bus.passGate(reach, 0)).length === 0) return [];
  const ms = Math.min(MAX_GATE_MS, gateTimeoutMs(ctx.system));
  const blockers = await bus.passGate(reach, ms);
  if (blockers.length === 0) return [];
  return [
    `This command waited ${formatDuration(ms)} at the build gate and now runs anyway. A failure may come from other agents' unfinished work (quoted text is their own words):`,
    ...blockers.slice(0, MAX_BLOCKERS).map((ticket) => `  ${describeEvent(ticket, bus.viewer, 200)}`),
  ];
}

type Command = SimpleCommand & { failed?: boolean };

function commandsOf(ctx: Context, { uses, cwd }: HostEvent): Command[] {
  return uses.flatMap((use) =>
    use.type === "shell"
      ? commandsIn(use.command, cwd).map((command) => ({
          ...command,
          cwd: ctx.files.realPath(command.cwd),
          failed: command.last ? use.failed : undefined,
        }))
      : [],
  );
}

function outcomeOf(routes: Route[], { words, failed }: Command): EventDraft[] {
  if (isCommit(words)) return failed ? [] : [{ kind: "commit" }];
  const build = buildNamedBy(routes, words);
  const outcome = failed === undefined ? "" : failed ? " failed" : " passed";
  return build ? [{ kind: build.kind, message: build.name + outcome }] : [];
}

function isCommit([program = "", ...args]: string[]): boolean {
  const subcommand = args.find((word, index) => !word.startsWith("-") && !/^-[cC]$/.test(args[index - 1] ?? ""));
  return programName(program) === "git" && subcommand === "commit" && !args.includes("--dry-run");
}
