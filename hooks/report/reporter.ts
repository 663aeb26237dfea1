import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import {
  type HookContext,
  type HostEvent,
  isKind,
  LATE,
  messageOf,
  now,
  type ToolUse,
  uniqueBy,
  within,
} from "../../core/api/index.ts";
import { readBy, takeBaseline } from "./baseline.ts";
import { type CheckClaim, claimRun, runCheck, unchecked } from "./check-run.ts";
import { release } from "./group-run.ts";
import { beginEdit, doubtBaseline, reconcile, record, settle, tell, tellMissed, textOnDisk } from "./pending.ts";
import { type ReportContent, renderReport } from "./render.ts";
import { type PendingChange, type ReportState, ReportStore } from "./store.ts";

const POLL_MS = 50;
/** The texts of a larger edit of HSP's own would slow every hook down, and such edits are renames and moves. */
const MAX_CONFIRMED_FILES = 50;

/** One hook's part in telling an agent which errors its changes introduced. All its waits end at one deadline. */
export class Reporter {
  private readonly store: ReportStore;
  /** The work outlasts the hook, so the hook's cancellation does not end it. Every request has a deadline of its own. */
  private readonly ctx: HookContext;
  private readonly superseded = new AbortController();
  /** What `observe` took on for `report`, which saves a write of the store. */
  private claim: CheckClaim | undefined;
  /** The state as `observe` left it. */
  private observed: ReportState | undefined;
  private about: ReportContent["about"] = "last";
  /** Lets the check go on to the less likely files. */
  private goOn = () => {};

  constructor(ctx: HookContext) {
    this.ctx = ctx.later(this.superseded.signal);
    this.store = new ReportStore(ctx.system, ctx.agent.id);
  }

  /** Before tool calls: keeps the texts that an edit will replace, and gets the servers ready. */
  async prepare(event: HostEvent): Promise<void> {
    const { ctx, store } = this;
    if (!event.uses.some(mayWrite)) return ctx.skipUntilChanged([]);
    const files = this.editedBy(event);
    const [changes, needBaseline] = await Promise.all([ctx.changes(), this.preload(files)]);
    await store.update((state) => {
      reconcile(state, ctx, changes?.othersChanged);
      if (!state.suspects?.length && !state.run?.missed) settle(state);
      for (const file of files) beginEdit(state, ctx, file);
    });
    if (needBaseline.length > 0) await this.inTime(takeBaseline(store, ctx, needBaseline, () => now() >= ctx.deadline));
  }

  /** After tool calls, and at a turn's start and end: records what the agent has changed. */
  async observe(event: HostEvent): Promise<void> {
    const { ctx, store } = this;
    const { kind, uses, originals, batched } = event;
    if (kind === "session.end") return store.remove();
    this.observed = store.read();
    const hasPending = Object.keys(this.observed.pending).length > 0;
    if (!hasPending) ctx.skipUntilChanged([store.file]);
    const callsEnded = !kind.endsWith(".after");
    const wanted = uses.some(mayWrite) || callsEnded || hasPending;
    const read = readBy(ctx, event).filter((file) => this.isReported(file) && ctx.files.route(file)?.kind !== "data");
    const edited = this.editedBy(event);
    // The servers take in the edits meanwhile. Unlike `this.preload`, this reads no file before the store is locked.
    for (const file of batched ? [] : edited) ctx.preload(file).catch(() => {});
    const [changes] = await Promise.all([wanted ? ctx.changes() : undefined, this.preload(read)]);
    if (!wanted) return;
    const seen = (changes?.files ?? []).map(({ path, before = null, after = null }) => ({ path, before, after }));
    const isFollowed = (edit: PendingChange) => ctx.files.checkout(path.dirname(edit.path)) === changes?.checkout;
    const has = (type: ToolUse["type"]) => uses.some((use) => use.type === type);
    const isOwnWrite = uses.length === 1 && has("write");
    await store.update((state) => {
      const edits = edited.flatMap((file) => this.endEdit(state, file, originals, seen));
      const others = seen.filter((one) => !edited.includes(one.path) && this.isReported(one.path));
      const confirmed =
        others.length > MAX_CONFIRMED_FILES ? [] : others.map((one) => ({ ...one, confirmed: true }) as const);
      for (const change of isOwnWrite ? confirmed : [...edits, ...others]) record(state, change);
      // A command can also change what no tracker follows, such as the installed libraries.
      if (has("shell") || !edits.every(isFollowed)) doubtBaseline(state);
      if (callsEnded) state.editing = {};
      reconcile(state, ctx, has("write") || changes?.othersChanged);
      this.about = state.run ? "earlier" : state.suspects?.length ? "several" : "last";
      this.observed = state;
      if (!batched) this.claim = claimRun(state, ctx.system);
    });
  }

  /** Checks what is pending for as long as the budget allows, and renders the errors that the agent has not heard of. */
  async report({ kind }: HostEvent): Promise<string | undefined> {
    const { pending: changes, toldOfTrust } = this.observed ?? this.store.read();
    const pending = Object.keys(changes);
    if (pending.length === 0) return undefined;
    // Words at a stop would send the agent back to work, which only errors are worth.
    const stops = kind.endsWith(".stop");
    const [, trust] = await Promise.all([
      this.inTime(this.begin()),
      stops || toldOfTrust ? undefined : this.trustNotice(pending),
    ]);
    // No later hook may come, so this one waits for all of a check, even if another began it.
    if (stops) this.goOn();
    while (stops && now() < this.ctx.deadline && this.isUnfinished) await pause(POLL_MS);
    const ctx = this.ctx.later();
    const content = await this.store.update((state): ReportContent => {
      const changed = Object.keys(state.pending);
      reconcile(state, ctx, false);
      const isSequel = Object.keys(state.told).length > 0;
      const [errors, missed] = [tell(state), stops ? [] : tellMissed(state)];
      const missingImports = [...errors.keys()].flatMap(
        (path) => state.run?.introduced[path]?.missingImports?.map((error) => ({ ...error, path })) ?? [],
      );
      settle(state);
      return {
        errors,
        missingImports,
        missed,
        changed,
        about: this.about,
        isSequel,
        unfinished: unchecked(state).length > 0,
      };
    });
    return [await renderReport(ctx, content), trust].filter(Boolean).join("\n");
  }

  /** Checks what is pending to the end, unless a live process already does. */
  async check(): Promise<void> {
    const claim = await this.store.update((state) => claimRun(state, this.ctx.system));
    if (claim)
      await runCheck(this.store, claim, this.ctx, this.superseded, {
        onLikelyChecked() {},
        answered: Promise.resolve(),
      });
  }

  /** Lets an unfinished check go on in the background. A process that is about to end leaves it to another. */
  async handOver(): Promise<void> {
    const { resumeInBackground } = this.ctx;
    // The timer lets the hook's answer go out first.
    if (!resumeInBackground) return void setTimeout(this.goOn);
    if (this.store.read().run?.runner !== process.pid || !this.isUnfinished) return;
    await this.store.update(({ run }) => release(run));
    resumeInBackground();
  }

  /** What `hsp trust` would add to the check of these files. Each agent hears it once. */
  private async trustNotice(files: string[]): Promise<string | undefined> {
    const { ctx, store } = this;
    const samples = uniqueBy(
      files.filter((file) => this.isReported(file)),
      ctx.files.route,
    );
    const line = (await Promise.all(samples.map((file) => ctx.servers.heldBack(file).catch(() => undefined)))).find(
      Boolean,
    );
    if (!line) return undefined;
    return store.update((state) => {
      const isNews = !state.toldOfTrust;
      state.toldOfTrust = true;
      return isNews ? `[hsp] ${line}` : undefined;
    });
  }

  private get isUnfinished(): boolean {
    return unchecked(this.store.read()).length > 0;
  }

  /** Begins the check that `observe` took on, and resolves when its likely files are done. */
  private async begin(): Promise<void> {
    const { claim, store, ctx } = this;
    if (!claim) return;
    const answered = new Promise<void>((resolve) => (this.goOn = resolve));
    await new Promise<void>((onLikelyChecked) => {
      void runCheck(store, claim, ctx, this.superseded, { onLikelyChecked, answered })
        .catch(logFailure)
        .then(onLikelyChecked);
    });
  }

  private endEdit(
    state: ReportState,
    file: string,
    originals: HostEvent["originals"],
    seen: PendingChange[],
  ): PendingChange[] {
    const sources = [state.editing[file]?.text, originals[file], seen.find((one) => one.path === file)?.before];
    const [before, after] = [sources.find((text) => text !== undefined), textOnDisk(this.ctx, file)];
    delete state.editing[file];
    return before === undefined || after === undefined ? [] : [{ path: file, before, after }];
  }

  /** Returns the files whose errors must be known before they are edited, since their check cannot be shown an earlier text. */
  private async preload(files: string[]): Promise<string[]> {
    const present = files.filter((file) => this.ctx.files.readable(file));
    const started = await this.inTime(Promise.all(present.map(this.ctx.preload)));
    return present.filter((_, index) => started?.[index]?.checksDisk);
  }

  /** Work that is late goes on, and work that fails costs the hook nothing else. */
  private async inTime<T>(work: Promise<T>): Promise<T | undefined> {
    const result = await within(work.catch(logFailure), this.ctx.deadline - now());
    return result === LATE ? undefined : result;
  }

  private editedBy({ uses }: HostEvent): string[] {
    const files = uses.flatMap((use) => (use.type === "edit" ? use.files : []));
    return [...new Set(files)].filter((file) => this.isReported(file));
  }

  /** Source files of a project. A scratch file elsewhere would start a server on the whole of its folder. */
  private isReported(file: string): boolean {
    return this.ctx.files.route(file) !== undefined && this.ctx.isProjectFile(file);
  }
}

function logFailure(error: unknown): undefined {
  if (!isKind(error, "cancelled")) process.stderr.write(`hsp: in the report: ${messageOf(error)}\n`);
}

function mayWrite({ type }: ToolUse): boolean {
  return type === "edit" || type === "shell" || type === "write";
}
