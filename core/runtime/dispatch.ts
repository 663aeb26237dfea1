import { describeProblem, type Layer } from "../config/layers.ts";
import { recoverEdits } from "../edit/journal.ts";
import { HspError, isKind, messageOf } from "../model/errors.ts";
import { someOf } from "../model/lists.ts";
import { isMap } from "../model/merge.ts";
import { nearest } from "../model/nearest.ts";
import { abortable } from "../model/waiting.ts";
import type { RegisteredTool, Registry } from "../registry/registry.ts";
import { type CallOptions, ToolCall, type Workspace } from "../session/tool-call.ts";
import type { Agent } from "../session/workspace.ts";
import { describeCaveat } from "./caveat-words.ts";

const MAX_ANSWER_LENGTH = 20_000;
const MAX_ARGUMENTS_LENGTH = 100_000;
const MAX_REMARKS = 6;
const MAX_TOLD = 100;
const MAX_ATTEMPTS = 3;

export interface ToolInvocation extends CallOptions {
  name: string;
  args: Record<string, unknown>;
  agent: Agent;
}

export interface ToolAnswer {
  text: string;
  isError: boolean;
  /** For the shell: 0 fine, 1 failed, 2 wrong usage. */
  status: number;
}

/** Runs one tool call for any front: validates it, frames the answer and bounds its size. It never throws. */
export async function dispatch(registry: Registry, workspace: Workspace, request: ToolInvocation): Promise<ToolAnswer> {
  let call: ToolCall | undefined;

  try {
    call = new ToolCall(workspace, request.agent, request);
    const { tool, args } = admit(registry, call, request);
    const first = call;
    const patience = { from: first.since, ms: workspace.setup.environment.readMs };
    const recovered = await recoverEdits(first);
    for (let attempt = 1; ; attempt++) {
      // The tool's call must begin after any files are restored.
      if (recovered || attempt > 1) call = new ToolCall(workspace, request.agent, request);
      for (const note of recovered ? first.notes : []) call.notes.add(note);
      if (recovered) call.incomplete(...first.caveats);
      call.tool = { name: tool.name, args };
      if (tool.effect === "read") call.patience = patience;
      const ran = abortable(Promise.resolve(tool.run(args, call.context)), request.signal);
      await ran.catch(() => {});
      // Another agent may write a file in mid-call, and positions from one text must not be read in another.
      const moved = tool.effect === "read" && !request.signal.aborted ? call.fileThatMoved() : undefined;
      if (moved && attempt < MAX_ATTEMPTS && !call.stopsEarly()) continue;
      if (moved) call.context.incomplete(`${call.display(moved)} kept changing during the call; ask again`);
      return { text: frame(call, textOf(tool, await ran)), isError: false, status: call.exitStatus };
    }
  } catch (error) {
    if (call && isKind(error, "unsupported"))
      return { text: frame(call, `unsupported: ${error.message}`), isError: false, status: 1 };
    if (call && isKind(error, "unfinished"))
      return { text: frame(call, `${error.message}.`), isError: false, status: 1 };
    const text = error instanceof HspError ? error.message : `${request.name} failed: ${messageOf(error)}`;
    return {
      text: bounded([text, ...(call ? remarks(call).flat() : [])]),
      isError: true,
      status: isKind(error, "usage") ? 2 : 1,
    };
  } finally {
    if (call?.rows.length) request.agent.lastRows = call.rows;
  }
}

function admit(
  { tools, problems: problemsOfTools }: Registry,
  call: ToolCall,
  { name, args }: ToolInvocation,
): { tool: RegisteredTool; args: Record<string, unknown> } {
  const tool = tools.get(name);
  const { layers, offered = [] } = call.router.setupOf(call.root);
  const fileIn = (all: Layer[]) => all.flatMap((layer) => layer.tools).findLast((one) => one.name === name)?.file;
  if (offered.length > 0 && fileIn(offered) !== fileIn(layers)) call.noteUntrusted(fileIn(offered), call.root);
  const fault = problemsOfTools.find(({ file }) => file === fileIn(layers));
  if (fault && !tool) throw new HspError(`${name} did not load: ${describeProblem(fault)}`);
  if (fault) call.notes.add(describeProblem(fault));
  if (!tool)
    throw new HspError(
      `There is no tool ${name}. Use ${nearest(name, tools.keys())[0] ?? `one of ${[...tools.keys()].join(", ")}`}.`,
      "usage",
    );
  const { problems, route } = call.workspace.setup.environment;
  if (problems.length > 0) throw new HspError(problems.join("\n"), "usage");
  const ids = call.table.routes.map(({ id }) => id);
  if (route && !ids.includes(route))
    throw new HspError(
      `HSP_ROUTE is "${route}", which is no route. Use ${nearest(route, ids)[0] ?? someOf(ids, 10)}.`,
      "usage",
    );
  if (JSON.stringify(args).length > MAX_ARGUMENTS_LENGTH)
    throw new HspError(`The arguments are past the limit of ${MAX_ARGUMENTS_LENGTH} characters. Send less.`, "usage");
  // Models send null or "" for an argument that they mean to leave out.
  const omitted = (key: string, value: unknown) =>
    value === null ||
    (value === "" && (tool.input.properties?.[key]?.type !== "string" || tool.input.properties[key]?.enum));
  const given = Object.fromEntries(Object.entries(args).filter(([key, value]) => !omitted(key, value)));
  const violations = tool.validate(given);
  if (violations.length > 0)
    throw new HspError(
      `${name}: ${violations.map(({ path, message }) => `argument ${path.join(".")} ${message}`).join("; ")}`,
      "usage",
    );
  return { tool, args: given };
}

function textOf({ name, file }: RegisteredTool, result: unknown): string {
  if (typeof result === "string" || typeof result === "number") return String(result);
  const kind = Array.isArray(result)
    ? "an array"
    : isMap(result)
      ? "an object"
      : result == null
        ? "nothing"
        : `a ${typeof result}`;
  throw new HspError(`${name} returned ${kind}, and a tool must return text. Have run() in ${file} return a string.`);
}

/** What is unfinished comes first, where no cut can reach it. */
function frame(call: ToolCall, body: string): string {
  const { headline } = call;
  const method = headline && call.answered.has(headline) ? headline : [...call.answered.keys()].at(-1);
  const servers = method ? [...(call.answered.get(method) ?? [])].sort().join("+") : "hsp";
  const [incomplete, notes] = remarks(call, call.agent.told);
  return bounded([`[${[servers, method ?? []].flat().join(" ")}]`, ...incomplete, ...notes, body]);
}

/** Leaves out the notes that the agent was `told`. A failure repeats them, since they may be its cause. */
function remarks({ caveats, notes, setupNotes, problems, agent }: ToolCall, told: string[] = []): [string[], string[]] {
  const some = (label: string, texts: string[]) => [
    ...texts.slice(0, MAX_REMARKS).map((text) => `${label}: ${text.replace(/\s*\n\s*/g, " ").slice(0, 700)}`),
    ...(texts.length > MAX_REMARKS ? [`${label}: and ${texts.length - MAX_REMARKS} more of the kind`] : []),
  ];
  const skipped = problems.slice(0, 1).map((problem) => `skipped, see \`hsp doctor\`: ${describeProblem(problem)}`);
  const fresh = [...notes, ...skipped].filter((note) => !told.includes(note));
  const once = fresh.slice(0, MAX_REMARKS).filter((note) => setupNotes.has(note) || skipped.includes(note));
  if (once.length > 0) agent.told = [...new Set([...(agent.told ?? []), ...once])].slice(-MAX_TOLD);
  return [some("incomplete", [...new Set(caveats.map(describeCaveat))]), some("note", fresh)];
}

function bounded(parts: string[]): string {
  const text = parts.join("\n");
  if (text.length <= MAX_ANSWER_LENGTH) return text;
  const room = MAX_ANSWER_LENGTH - 150;
  const end = text.lastIndexOf("\n", room) > room / 2 ? text.lastIndexOf("\n", room) : room;
  return `${text.slice(0, end).toWellFormed()}\n... +${text.length - end} more characters, past the limit of ${MAX_ANSWER_LENGTH}; ask for less at a time.`;
}
