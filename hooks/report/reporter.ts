import { homedir } from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Action, Rewrite, Seen } from "../../core/broker/history.ts";
import { isInside, relativeTo } from "../../core/model/paths.ts";
import { LATE, now, within } from "../../core/model/waiting.ts";
import { statOf } from "../../core/os/disk.ts";
import { findGit } from "../../core/session/git.ts";
import { ToolCall } from "../../core/session/tool-call.ts";
import type { Agent, Workspace } from "../../core/session/workspace.ts";
import type { HookEvent, ToolUse } from "../event.ts";
import { isConfirm, type Payload } from "../payload.ts";
import { stateFile } from "../state.ts";
import { type Entries, Ledger } from "./ledger.ts";
import { beginEdit, doubtBaseline, reconcile, record, settle, tell, textOnDisk } from "./pending.ts";
import { renderReport } from "./render.ts";
import { type Claim, claimRound, runRound, unchecked } from "./round.ts";
import { readBy, takeBaseline, warm } from "./warm.ts";

const POLL_MS = 50;
/** The broker says only once what a command changed, so that answer is waited for even with no budget. */
const LEAST_LOOK_MS = 1000;

export interface ReporterOptions {
  budgetMs: number;
  /** Whether a broker outlives this hook, and so can warm servers and see what commands change. */
  lasting: boolean;
  /** For faults in work that nobody waits for. */
  onError(error: unknown): void;
}

/** One hook's part in telling an agent which errors its changes introduced. All its waits end at one deadline. */
export class Reporter {
  private readonly ledger: Ledger;
  private readonly deadline: number;
  private readonly call: ToolCall;
  /** What `observe` took on for `report`, which saves a write of the ledger. */
  private claim: Claim | undefined;
  /** Whether an earlier hook began the check. */
  private late = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly agent: Agent,
    private readonly options: ReporterOptions,
  ) {
    this.ledger = new Ledger(stateFile(workspace.setup.environment.folders.state, "reports", agent.id));
    this.deadline = now() + options.budgetMs;
    this.call = this.newCall();
  }

  /** Before tool calls: keeps the texts that an edit will replace, and gets the servers ready. */
  async prepare(event: HookEvent): Promise<void> {
    const opens = event.uses.flatMap(actionOf);
    if (opens.length === 0) return;
    const files = this.editedBy(event);
    const [seen, warmed] = await Promise.all([this.look(event, { opens }), this.warm(files)]);
    await this.ledger.update((entries) => {
      reconcile(entries, this.call, seen?.disturbed);
      if (Object.keys(entries.round?.introduced ?? {}).length === 0) settle(entries);
      for (const file of files) beginEdit(entries, this.call, file);
    });
    if (warmed.length === 0) return;
    await this.inTime(takeBaseline(this.ledger, this.call, warmed, () => now() >= this.deadline));
  }

  /** After tool calls, and at a turn's start and end: records what the agent has changed, and returns those files. */
  async observe({ event, originals, batched }: Payload): Promise<string[]> {
    if (event.kind === "session.end") return this.forget();
    const closes = event.uses.flatMap(actionOf);
    const idle = !event.kind.endsWith(".after");
    const wanted = closes.length > 0 || idle || Object.keys(this.ledger.read().pending).length > 0;
    const read = readBy(event).filter((file) => this.isReported(file) && this.call.routeOf(file).kind !== "data");
    const [seen] = await Promise.all([wanted ? this.look(event, { closes, idle }) : undefined, this.warm(read)]);
    if (!wanted) return [];
    const confirmed = event.uses.some(isConfirm);
    const rewrites = confirmed && event.uses.length === 1 ? [] : (seen?.rewrites ?? []);
    const edited = this.editedBy(event);
    await this.ledger.update((entries) => {
      const edits = edited.flatMap((file) => this.endEdit(entries, file, originals, rewrites));
      const others = rewrites.filter((one) => !edited.includes(one.path) && this.isReported(one.path));
      for (const rewrite of [...edits, ...others]) record(entries, rewrite);
      // A command can also change what no tracker follows, such as the installed libraries.
      if (closes.some((action) => "command" in action) || !edits.every((edit) => this.isFollowed(event, edit.path)))
        doubtBaseline(entries);
      if (idle) entries.editing = {};
      reconcile(entries, this.call, confirmed || seen?.disturbed);
      this.late = entries.round !== undefined;
      if (!batched) this.claim = claimRound(entries);
    });
    return rewrites.map((rewrite) => rewrite.path);
  }

  /** Checks what is pending for as long as the budget allows, and renders the errors that the agent has not heard of. */
  async report({ kind }: HookEvent): Promise<string | undefined> {
    if (Object.keys(this.ledger.read().pending).length === 0) return undefined;
    await this.inTime(this.run(this.claim));
    // No later hook may come, so this one also waits for a check that another began.
    while (kind.endsWith(".stop") && now() < this.deadline && this.isUnfinished) await pause(POLL_MS);
    const call = this.newCall();
    const { late } = this;
    const news = await this.ledger.update((entries) => {
      const changed = Object.keys(entries.pending);
      reconcile(entries, call, false);
      const [errors, skipped = 0] = [tell(entries), entries.round?.skipped];
      settle(entries);
      return { errors, changed, late, skipped, unfinished: unchecked(entries).length > 0 };
    });
    if (news.errors.size === 0) return undefined;
    const text = renderReport(call, news);
    this.agent.lastRows = call.rows;
    return text;
  }

  /** Checks what is pending to the end, unless a live process already does. */
  async check(): Promise<void> {
    await this.run(await this.ledger.update(claimRound));
  }

  /** For a process that is about to end: `start` runs another that goes on with this one's check. */
  async handOver(start: () => void): Promise<void> {
    if (this.ledger.read().round?.runner !== process.pid || !this.isUnfinished) return;
    await this.ledger.update(({ round }) => Object.assign(round ?? {}, { runner: undefined }));
    start();
  }

  private get isUnfinished(): boolean {
    return unchecked(this.ledger.read()).length > 0;
  }

  private async run(claim: Claim | undefined): Promise<void> {
    if (claim) await runRound(this.ledger, claim, (signal) => this.newCall(signal));
  }

  private forget(): string[] {
    this.ledger.remove();
    return [];
  }

  private endEdit(entries: Entries, file: string, originals: Payload["originals"], seen: Rewrite[]): Rewrite[] {
    const sources = [entries.editing[file]?.text, originals[file], seen.find((one) => one.path === file)?.before];
    const [before, after] = [sources.find((text) => text !== undefined), textOnDisk(this.call, file)];
    delete entries.editing[file];
    return before === undefined || after === undefined ? [] : [{ path: file, before, after }];
  }

  private async look(
    event: HookEvent,
    { opens = [], closes = [], idle = false }: { opens?: Action[]; closes?: Action[]; idle?: boolean },
  ): Promise<Seen | undefined> {
    const { call, agent } = this;
    if (!this.options.lasting || !this.isProject(this.treeOf(event).root)) return undefined;
    const params = { agent: agent.id, opens, closes, idle, scope: this.treeOf(event), git: findGit(call) };
    const seen = this.workspace.setup.broker.write("feedback/look", { ...params, since: call.since });
    return this.inTime(seen, Math.max(this.deadline, call.since + LEAST_LOOK_MS));
  }

  /** Returns the files whose errors must be known before they are edited. */
  private async warm(files: string[]): Promise<string[]> {
    const present = this.options.lasting ? files.filter((file) => this.call.readable(file)) : [];
    const warmed = await this.inTime(Promise.all(present.map((file) => warm(this.call, file))));
    return present.filter((_, index) => warmed?.[index]?.needsBaseline);
  }

  /** Work that is late goes on, and work that fails costs the hook nothing else. */
  private async inTime<T>(work: Promise<T>, deadline = this.deadline): Promise<T | undefined> {
    const result = await within(
      work.catch((error: unknown) => void this.options.onError(error)),
      deadline - now(),
    );
    return result === LATE ? undefined : result;
  }

  private editedBy({ uses }: HookEvent): string[] {
    const files = uses.flatMap((use) => (use.type === "edit" ? use.files : []));
    return [...new Set(files)].filter((file) => this.isReported(file));
  }

  /** Source files of a project. A scratch file elsewhere would start a server on the whole of its folder. */
  private isReported(file: string): boolean {
    if (!this.call.router.routeOf(file)) return false;
    const { root, libraryFolders } = this.call.scopeOf(file);
    const inLibrary = relativeTo(root, file)
      .split("/")
      .some((name) => libraryFolders.includes(name));
    return !inLibrary && this.isProject(root);
  }

  private isProject(root: string): boolean {
    if (isInside(root, homedir())) return false;
    return this.call.scopes.some((own) => isInside(own.root, root)) || statOf(path.join(root, ".git")) !== undefined;
  }

  private isFollowed(event: HookEvent, file: string): boolean {
    return this.call.scopeOf(file).root === this.treeOf(event).root;
  }

  /** The tree that the agent's commands start in. */
  private treeOf({ cwd }: HookEvent) {
    const here = this.call.router.scopeOf(cwd);
    return this.isProject(here.root) ? here : this.call.router.scopeOf(this.call.root);
  }

  /** The work outlasts the hook, so the hook's cancellation does not end it. Every request has a deadline of its own. */
  private newCall(signal = new AbortController().signal): ToolCall {
    return new ToolCall(this.workspace, this.agent, { signal, unattended: true });
  }
}

function actionOf(use: ToolUse): Action[] {
  if (use.type === "shell") return [{ command: use.command }];
  if (use.type === "other") return isConfirm(use) ? [{ command: use.name }] : [];
  return use.type === "edit" ? [{ files: use.files }] : [];
}
