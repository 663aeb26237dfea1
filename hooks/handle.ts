import type { Variables } from "../core/api/index.ts";
import { switchValue } from "../core/config/environment.ts";
import { isKind, messageOf } from "../core/model/errors.ts";
import { ToolCall } from "../core/session/tool-call.ts";
import type { Agent, Workspace } from "../core/session/workspace.ts";
import { busAdvice } from "./bus.ts";
import type { Advice, HookEvent } from "./event.ts";
import type { Payload } from "./payload.ts";
import { Reporter } from "./report/reporter.ts";
import { keepNotice } from "./senders.ts";

const DEFAULT_BUDGET_MS = 3000;

export interface Hook {
  workspace: Workspace;
  agent: Agent;
  signal: AbortSignal;
  /** Set in a process that ends with the hook: starts another, which finishes a late check. */
  handOver?(): void;
}

/** What every host's hooks do. It never throws, since a fault of HSP's must not cost the agent its action. */
export async function handleHook(hook: Hook, payload: Payload): Promise<Advice> {
  const { variables, folders } = hook.workspace.setup.environment;
  if (switchValue(variables.HSP_HOOKS) === false) return {};
  const { event } = payload;
  await guarded(() => keepNotice(folders.state, payload));
  const advise = async (told: HookEvent) =>
    (await guarded(() => busAdvice(new ToolCall(hook.workspace, hook.agent, { ...hook, unattended: true }), told))) ??
    {};
  if (switchValue(variables.HSP_EDIT_DIAGNOSTICS) === false) return advise(event);

  if (event.kind.endsWith(".before")) {
    // The bus may hold a command at the build gate, and what others change meanwhile is not that command's doing.
    const advice = await advise(event);
    if (!advice.deny) await guarded(() => reporterFor(hook).prepare(event));
    return advice;
  }
  const reporter = await guarded(() => reporterFor(hook));
  const files = (await guarded(() => reporter?.observe(payload))) ?? [];
  const byCommand = event.kind === "tool.after" && files.length > 0;
  const [advice, report] = await Promise.all([
    advise(byCommand ? { ...event, uses: [...event.uses, { type: "edit", files }] } : event),
    payload.batched ? undefined : guarded(() => reporter?.report(event)),
  ]);
  const { handOver } = hook;
  if (handOver) await guarded(() => reporter?.handOver(handOver));
  return { context: [report, advice.context].filter(Boolean).join("\n") || undefined };
}

export function reporterFor({ workspace, agent, handOver }: Omit<Hook, "signal">): Reporter {
  const { variables, broker } = workspace.setup.environment;
  const lasting = !handOver || broker.mode !== "off";
  return new Reporter(workspace, agent, { budgetMs: budgetOf(variables), lasting, onError: complain });
}

function budgetOf({ HSP_HOOK_BUDGET_MS: given }: Variables): number {
  const budget = Number(given?.trim() || DEFAULT_BUDGET_MS);
  if (Number.isFinite(budget) && budget >= 0) return budget;
  complain(`HSP_HOOK_BUDGET_MS is "${given}"; it must be a number from 0. ${DEFAULT_BUDGET_MS} is used.`);
  return DEFAULT_BUDGET_MS;
}

async function guarded<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    complain(error);
    return undefined;
  }
}

function complain(error: unknown): void {
  if (!isKind(error, "cancelled")) process.stderr.write(`hsp: in a hook: ${messageOf(error)}\n`);
}
