import { buildNamedBy, reachOf } from "../core/bus/builds.ts";
import { Bus } from "../core/bus/client.ts";
import { formatDuration } from "../core/bus/durations.ts";
import { busAt, busesOf, editDenial } from "../core/bus/edits.ts";
import type { Draft, EventKind } from "../core/bus/events.ts";
import { describeEvent, describeNotices } from "../core/bus/report.ts";
import { gateTimeoutMs } from "../core/bus/settings.ts";
import { isKind, messageOf } from "../core/model/errors.ts";
import { uniqueBy } from "../core/model/lists.ts";
import { programName } from "../core/model/paths.ts";
import { realPath } from "../core/os/disk.ts";
import type { ToolCall } from "../core/session/tool-call.ts";
import type { Advice, HookEvent, HookKind } from "./event.ts";
import { commandsIn, type SimpleCommand } from "./shell-line.ts";

/** Hosts give up on a hook after ten minutes, and the agent would then hear nothing. */
const MAX_GATE_MS = 9 * 60_000;
const MAX_BLOCKERS = 5;
const RECORDED: (HookKind & EventKind)[] = ["session.start", "session.end", "subagent.start", "subagent.stop"];
/** Words at these would be lost, or would send an agent that has finished back to work. */
const MUTE: HookKind[] = ["session.end", "session.stop", "subagent.stop"];

/** Records an event on the bus, and returns what the agent should hear. It may wait at the build gate. */
export async function busAdvice(call: ToolCall, event: HookEvent): Promise<Advice> {
  const lines: string[] = [];
  /** A broken bus costs the agent nothing. Only a setting that the user meant to have an effect is worth its attention. */
  const attempt = <T>(work: Promise<T>, matters = false) =>
    work.catch((error: unknown) => {
      if (matters || isKind(error, "usage")) lines.push(`The agent bus did not check this: ${messageOf(error)}`);
      else process.stderr.write(`hsp: ${messageOf(error)}\n`);
      return undefined;
    });
  const edited = event.uses.flatMap((use) => (use.type === "edit" ? use.files : []));
  const deny = event.kind === "edit.before" ? await attempt(editDenial(call, edited), true) : undefined;
  if (deny) return { deny };
  if (event.kind === "tool.before") lines.push(...((await attempt(waitAtGate(call, event))) ?? []));
  lines.push(...((await attempt(visit(call, event))) ?? []));
  return lines.length > 0 ? { context: lines.join("\n") } : {};
}

/** One request for each worktree that the event is about, and so nearly always one. */
async function visit(call: ToolCall, event: HookEvent): Promise<string[]> {
  const entries = entriesOf(call, event);
  if (entries.length === 0)
    entries.push({
      bus: new Bus(call),
      drafts: RECORDED.filter((kind) => kind === event.kind).map((kind) => ({ kind })),
    });
  const lines: string[] = [];
  for (const { bus } of uniqueBy(entries, ({ bus }) => bus.site.root)) {
    const own = entries.filter((entry) => entry.bus.site.root === bus.site.root);
    const { notices } = await bus.visit({
      drafts: own.flatMap(({ drafts }) => drafts),
      files: own.flatMap(({ files = [] }) => files),
      listen: !MUTE.includes(event.kind),
    });
    lines.push(...describeNotices(notices, bus.reader));
  }
  return lines;
}

function entriesOf(call: ToolCall, event: HookEvent): { bus: Bus; drafts: Draft[]; files?: string[] }[] {
  // A batch also lists the calls that were denied or failed.
  const happened = event.kind.endsWith(".after");
  const inferred = event.kind === "tool.after";
  const touched = event.uses.flatMap((use) =>
    busesOf(call, "files" in use ? use.files : []).map(({ bus, paths: files }) =>
      happened && use.type === "edit"
        ? { bus, drafts: [{ kind: "edit" as const, files, inferred }] }
        : { bus, drafts: [], files },
    ),
  );
  const ran = (happened ? commandsOf(event) : []).flatMap((command) => {
    const drafts = outcomeOf(call, command);
    const bus = drafts.length > 0 ? busAt(call, command.cwd) : undefined;
    return bus ? { bus, drafts } : [];
  });
  return [...touched, ...ran];
}

/** The bus only advises, so when time is up the command runs all the same, and the agent is told why it may fail. */
async function waitAtGate(call: ToolCall, event: HookEvent): Promise<string[]> {
  const builds = commandsOf(event).filter(({ words }) => buildNamedBy(call, words));
  const [bus] = builds.flatMap(({ cwd }) => busAt(call, cwd) ?? []);
  if (!bus) return [];
  const { root } = bus.site;
  const reach = builds.flatMap(({ cwd, words }) => reachOf(call, root, cwd, words)).map((place) => bus.spell(place));
  // The timeout is read only if it is needed, so that a malformed one never reaches an agent that is alone.
  if ((await bus.passGate(reach, 0)).length === 0) return [];
  const ms = Math.min(MAX_GATE_MS, gateTimeoutMs(call.workspace.setup.environment));
  const blockers = await bus.passGate(reach, ms);
  if (blockers.length === 0) return [];
  return [
    `This command waited ${formatDuration(ms)} at the build gate and now runs anyway. A failure may come from other agents' unfinished work (quoted text is their own words):`,
    ...blockers.slice(0, MAX_BLOCKERS).map((ticket) => `  ${describeEvent(ticket, bus.reader, 200)}`),
  ];
}

type Command = SimpleCommand & { failed?: boolean };

function commandsOf({ uses, cwd }: HookEvent): Command[] {
  return uses.flatMap((use) =>
    use.type === "shell"
      ? commandsIn(use.command, cwd).map((command) => ({
          ...command,
          cwd: realPath(command.cwd),
          failed: command.last ? use.failed : undefined,
        }))
      : [],
  );
}

function outcomeOf(call: ToolCall, { words, failed }: Command): Draft[] {
  if (isCommit(words)) return failed ? [] : [{ kind: "commit" }];
  const build = buildNamedBy(call, words);
  const outcome = failed === undefined ? "" : failed ? " failed" : " passed";
  return build ? [{ kind: build.kind, message: build.name + outcome }] : [];
}

function isCommit([program = "", ...args]: string[]): boolean {
  const subcommand = args.find((word, index) => !word.startsWith("-") && !/^-[cC]$/.test(args[index - 1] ?? ""));
  return programName(program) === "git" && subcommand === "commit" && !args.includes("--dry-run");
}
