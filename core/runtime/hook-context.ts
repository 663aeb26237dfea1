import { homedir } from "node:os";
import path from "node:path";
import type { HookContext, HookEvent, HostEvent, ToolUse } from "../api/hooks.ts";
import type { Variables } from "../api/manifest.ts";
import type { Method, Params, Result } from "../broker/protocol.ts";
import { DIAGNOSTICS } from "../lsp/replies.ts";
import { asFailure, HspError, isKind, messageOf } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { isInside } from "../model/paths.ts";
import { cancelled, LATE, now, within } from "../model/waiting.ts";
import { statOf } from "../os/disk.ts";
import { firstAble, onWorkingCopy } from "../session/chain-requests.ts";
import { ToolCall, type Workspace } from "../session/tool-call.ts";
import type { Agent } from "../session/workspace.ts";

const DEFAULT_BUDGET_MS = 3000;
/** The broker says only once what a command changed, so that answer is waited for even with no budget. */
const LEAST_WAIT_FOR_CHANGES_MS = 1000;

/** For whom, and from what kind of process, hooks are run. */
export interface HookCaller {
  workspace: Workspace;
  agent: Agent;
  signal: AbortSignal;
  /** Set in a process that ends with the event. Each method is given the name of the hook that asks. */
  shortLived?: {
    resume(hook: string): void;
    skipUntilChanged(hook: string, files: string[]): void;
  };
}

/** Makes the contexts for the hooks of one event. */
export class HookContexts {
  private readonly calls: ToolCall[] = [];
  private readonly budgetMs: number;
  /** Whether a broker outlives this process, and so can keep servers warm and see what commands change. */
  private readonly hasLastingBroker: boolean;
  private changes: ReturnType<HookContext["changes"]> | undefined;
  private answered = false;

  constructor(
    readonly caller: HookCaller,
    private readonly event: HookEvent | undefined,
  ) {
    const { variables, broker } = caller.workspace.setup.environment;
    this.budgetMs = budgetOf(variables);
    this.hasLastingBroker = !caller.shortLived || broker.mode !== "off";
  }

  open(hook: string, signal: AbortSignal, deadline = now() + this.budgetMs, warmOnly = false): HookContext {
    const { shortLived } = this.caller;
    const call = new HookCall(this.caller, signal, () => this.answered, warmOnly);
    if (!this.answered) this.calls.push(call);
    return {
      ...call.context,
      deadline,
      later: (own = new AbortController().signal, options) =>
        this.open(hook, own, deadline, options?.warmOnly ?? warmOnly),
      isWarm: async (file) => this.hasLastingBroker && isWarm(call, file),
      changes: () => (this.changes ??= this.findChanges(call, deadline)),
      isProjectFile: (file) => isProjectFile(call, file),
      preload: async (file) => ({ checksDisk: this.hasLastingBroker && (await preload(call, file)) }),
      resumeInBackground: shortLived && (() => shortLived.resume(hook)),
      skipUntilChanged: (files) => shortLived?.skipUntilChanged(hook, files),
    };
  }

  /** The event is answered. The rows that the hooks showed become the agent's last answer. */
  close(): void {
    this.answered = true;
    const rows = this.calls.flatMap((call) => call.rows);
    if (rows.length > 0) this.caller.agent.lastRows = rows;
  }

  private async findChanges(call: ToolCall, deadline: number): ReturnType<HookContext["changes"]> {
    const { event } = this;
    if (!event || !("uses" in event) || !this.hasLastingBroker) return undefined;
    const asked = changesOf(call, event).catch((error: unknown) => {
      if (!isKind(error, "cancelled")) process.stderr.write(`hsp: changes are not known: ${messageOf(error)}\n`);
      return undefined;
    });
    const changes = await within(asked, Math.max(deadline, call.since + LEAST_WAIT_FOR_CHANGES_MS) - now());
    return changes === LATE ? undefined : changes;
  }
}

/** Once the event is answered, work that goes on ends with the broker, and never starts one that the user has stopped. */
class HookCall extends ToolCall {
  constructor(
    { workspace, agent }: HookCaller,
    signal: AbortSignal,
    private readonly isInBackground: () => boolean,
    private readonly warmOnly: boolean,
  ) {
    super(workspace, agent, { signal });
  }

  override async broker<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const { broker, environment } = this.workspace.setup;
    const send = async () => {
      const startsNone = this.warmOnly || this.isInBackground();
      if (startsNone && environment.broker.mode !== "off" && !(await broker.isRunning())) throw cancelled();
      const { spec } = params as Partial<Params<"lsp/ask">>;
      if (this.warmOnly && spec && !(await isReady(this, spec))) throw new HspError("It is not ready.", "unavailable");
      return broker.write(method, params, { signal: this.signal });
    };
    return send().catch((error: unknown) => (isKind(error, "crashed") ? send() : Promise.reject(error)));
  }
}

/** Tells the broker that the event's tool calls begin or end, and asks what those that ended have changed. */
async function changesOf(call: ToolCall, { kind, cwd, uses }: HostEvent): ReturnType<HookContext["changes"]> {
  const scope = [cwd, call.root].map((folder) => call.router.scopeOf(folder)).find(({ root }) => isProject(call, root));
  if (!scope) return undefined;
  const actions = uses.flatMap(actionOf);
  const [opens, closes] = kind.endsWith(".before") ? [actions, []] : [[], actions];
  const idle = !/\.(before|after)$/.test(kind);
  const params = { agent: call.agent.id, opens, closes, idle, scope, since: call.since };
  const { rewrites, othersChanged } = await call.workspace.setup.broker.write("feedback/look", params);
  const files = rewrites.map(({ path, before, after }) => ({
    path,
    before: before ?? undefined,
    after: after ?? undefined,
  }));
  return { files, checkout: scope.root, othersChanged };
}

function actionOf(use: ToolUse): Params<"feedback/look">["opens"] {
  if (use.type === "shell") return [{ command: use.command }];
  if (use.type === "write") return [{ command: use.name }];
  return use.type === "edit" ? [{ files: use.files }] : [];
}

function isProjectFile(call: ToolCall, file: string): boolean {
  const scope = call.scopeOf(file);
  return !call.router.isInLibrary(scope, file) && isProject(call, scope.root);
}

function isProject(call: ToolCall, root: string): boolean {
  if (isInside(root, homedir())) return false;
  return call.scopes.some((own) => isInside(own.root, root)) || statOf(path.join(root, ".git")) !== undefined;
}

async function isWarm(call: ToolCall, file: string): Promise<boolean> {
  const chain = await call.chainOf(file);
  const specs = chain.servers.flatMap((server) => chain.launchesOf(server).specs);
  return (await Promise.all(specs.map((spec) => isReady(call, spec)))).includes(true);
}

function isReady(call: ToolCall, { key }: LaunchSpec): Promise<boolean> {
  return call.once(`ready ${key}`, () => call.broker("pool/has", { key, ready: true }));
}

/** Returns whether a check is ready to run that reads the disk. */
async function preload(call: ToolCall, file: string): Promise<boolean> {
  const chain = await call.chainOf(file);
  const checksDisk = await firstAble(call, chain, chain.orderFor(DIAGNOSTICS), DIAGNOSTICS, (server) =>
    onWorkingCopy(call, chain, server, async (spec) => {
      const running = spec.checkOnSave !== undefined && (await call.broker("pool/has", { key: spec.key }));
      await call.broker("feedback/warm", { spec, file, since: call.since });
      return running;
    }),
  ).catch(asFailure);
  if (typeof checksDisk === "boolean") return checksDisk;
  return chain.checkers(false).some(({ copies, entry }) => copies.length > 0 && !entry.stdinArgs);
}

function budgetOf({ HSP_HOOK_BUDGET_MS: given }: Variables): number {
  const budget = Number(given?.trim() || DEFAULT_BUDGET_MS);
  if (Number.isFinite(budget) && budget >= 0) return budget;
  process.stderr.write(
    `hsp: HSP_HOOK_BUDGET_MS is "${given}"; it must be a number from 0. ${DEFAULT_BUDGET_MS} is used.\n`,
  );
  return DEFAULT_BUDGET_MS;
}
