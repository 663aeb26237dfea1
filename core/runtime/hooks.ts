import type { HookContext, HookEvent, HookResult } from "../api/hooks.ts";
import { HspError, isKind, messageOf } from "../model/errors.ts";
import { clip } from "../model/lists.ts";
import { isMap } from "../model/merge.ts";
import { LATE, within } from "../model/waiting.ts";
import type { RegisteredHook } from "../registry/registry.ts";
import { type HookCaller, HookContexts } from "./hook-context.ts";

const DEFAULT_TIMEOUT_SECONDS = 5;
/** Hosts cut what a hook says at about 10,000 characters, and one hook must not push out the others. */
const MAX_DROPPED_IN_LENGTH = 2000;

/** What the hooks have to say about one event. */
export interface Advice {
  context?: string;
  deny?: string;
}

/** Runs the hooks that listen to an event, side by side. It never throws: a faulty hook must not cost the agent its action. */
export async function runHooks(hooks: RegisteredHook[], event: HookEvent, caller: HookCaller): Promise<Advice> {
  const contexts = new HookContexts(caller, event);
  const canDeny = event.kind.endsWith(".before") || event.kind === "write";
  // The later layers speak first.
  const listening = hooks.filter(({ on }) => on.includes(event.kind)).reverse();
  const runAll = (some: RegisteredHook[]) => Promise.all(some.map((hook) => runHook(hook, event, contexts, canDeny)));
  const waiting = listening.filter((hook) => canDeny && hook.onlyIfAllowed);
  const answers = await runAll(listening.filter((hook) => !waiting.includes(hook)));
  if (!answers.some(({ deny }) => deny)) answers.push(...(await runAll(waiting)));
  contexts.close();
  const joined = (key: keyof Advice) => answers.flatMap((answer) => answer[key] || []).join("\n") || undefined;
  return { context: joined("context"), deny: joined("deny") };
}

/** Goes on with a hook's work, after the process that got its event has ended. */
export async function resumeHook(hook: RegisteredHook, caller: HookCaller): Promise<void> {
  const contexts = new HookContexts(caller, undefined);
  contexts.close();
  await hook.resume?.(contexts.open(hook.name, caller.signal));
}

async function runHook(hook: RegisteredHook, event: HookEvent, contexts: HookContexts, canDeny: boolean) {
  const seconds = hook.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const timeout = new AbortController();
  const run = async (ctx: HookContext) => hook.run(structuredClone(event), ctx);
  try {
    const ctx = contexts.open(hook.name, AbortSignal.any([contexts.caller.signal, timeout.signal]));
    const result = await within(run(ctx), seconds * 1000, contexts.caller.signal);
    if (result === LATE) throw new HspError(`it gave no answer within ${seconds} s; raise its timeoutSeconds`);
    const { context, deny } = adviceOf(result);
    if (deny && !canDeny) throw new HspError(`it returned deny at ${event.kind}, which nothing can stop; return text`);
    const cut = (text?: string) => text && (hook.layer === "built-in" ? text : clip(text, MAX_DROPPED_IN_LENGTH));
    return { context: cut(context), deny: cut(deny) };
  } catch (error) {
    timeout.abort();
    if (!isKind(error, "cancelled")) process.stderr.write(`hsp: the hook ${hook.file} failed: ${messageOf(error)}\n`);
    return {} as Advice;
  }
}

function adviceOf(result: HookResult): Advice {
  if (typeof result === "string" || !result) return { context: result || undefined };
  const isPart = ([key, value]: [string, unknown]) =>
    ["context", "deny"].includes(key) && (!value || typeof value === "string");
  if (isMap(result) && Object.entries(result).every(isPart)) return result;
  throw new HspError("it must return nothing, text, or { context, deny } with text in them");
}
