import { hash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import type { Leftover, Proposal } from "../api/edits.ts";
import { codeOf, HspError } from "../model/errors.ts";
import type { Move } from "../model/moves.ts";
import { isFolder, statOf } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import type { ToolRequest } from "../session/workspace.ts";
import { editsFolder, inStateFolder, readRecord, writeRecord } from "./records.ts";
import type { Step } from "./steps.ts";

const VERSION = 2;
const MAX_STAGES = 30;
const MAX_PARALLEL = 8;
const MAX_KEPT_BYTES = 128 * 1024 * 1024;
const FORGET_AFTER_MS = 7 * 24 * 3600 * 1000;

/** An edit as it was previewed, with all that is needed to apply it and to take it back. */
export interface StagedEdit {
  title: string;
  keepsMeaning: boolean;
  carries?: Move;
  checkout: string;
  steps: Step[];
  moves: Move[];
  /** The files that it edits, moves, creates or deletes, by their paths before it. */
  files: string[];
  symbols: string[];
  /** Digests of the moved files, before the edit and after it. */
  carried: Record<string, [string, string]>;
  /** The files whose diagnostics it may change. */
  checked: string[];
  watch: Watch;
  fingerprint: string;
  /** A digest of the checked files, if their trial leaves nothing to check once they are written. */
  cleared?: string;
  newErrors: number;
  incomplete: boolean;
  leftovers: Leftover[];
  /** What the included leftovers are added to. Only kept if there are any. */
  proposal?: Proposal;
}

/** A new use of what an edit changes would spell one of these words, in a file of one of these routes. */
export interface Watch {
  words: string[];
  routes: string[];
}

/** One preview. It offers one edit, or several of which one is chosen. */
export interface Stage {
  /** A later preview of the same thing takes this one's place. */
  subject: string;
  /** The tool call that proposes it again. */
  repeat?: ToolRequest & { root: string };
  options: StagedEdit[];
}

export type StageStatus = "pending" | "applied";

/**
 * The stages of one agent in one checkout. Each has a folder, whose making gives it its number, and in it a record
 * whose name is its status. A transaction renames the record as its last step, so the two never disagree.
 */
export class Stages {
  private readonly folder: string;

  constructor(private readonly call: ToolCall) {
    this.folder = agentFolder(call);
  }

  /** Gives the new stage's id, and those of the pending stages that made way for it. */
  add(stage: Stage): { id: string; dropped: string[] } {
    const pending = this.ids("pending");
    for (const id of pending) if (this.readable(id, "pending")?.subject === stage.subject) this.discard(id);
    const id = inStateFolder(this.folder, () => this.allocate());
    writeRecord(this.recordOf(id, "pending"), stage, { version: VERSION, fsync: false });
    this.forgetOld();
    const left = this.ids("pending");
    return { id, dropped: pending.filter((old) => !left.includes(old)) };
  }

  /** Stages with this status, oldest first. */
  ids(status: StageStatus): string[] {
    const since = (id: string) => statOf(this.recordOf(id, status))?.ctimeMs ?? 0;
    return this.all()
      .filter(since)
      .sort((a, b) => since(a) - since(b));
  }

  read(id: string, status: StageStatus): Stage | undefined {
    return this.all().includes(id) ? readRecord<Stage>(this.recordOf(id, status), [fromVersion1]) : undefined;
  }

  get(id: string, status: StageStatus): Stage {
    const stage = this.read(id, status);
    if (!stage) throw new HspError(`This agent has no ${status} stage ${id} in ${this.call.root}.`);
    return stage;
  }

  discard(id: string): void {
    rmSync(this.recordOf(id, "pending"), { force: true });
  }

  /** Writes down which option is being applied. Only under the transaction's lock, since another may be choosing too. */
  choose(id: string, stage: Stage): void {
    writeRecord(this.recordOf(id, "chosen"), stage, { version: VERSION });
  }

  applying(id: string): Step {
    return { kind: "move", from: this.recordOf(id, "chosen"), to: this.recordOf(id, "applied") };
  }

  undoing(id: string): Step {
    return { kind: "move", from: this.recordOf(id, "applied"), to: this.recordOf(id, "undone") };
  }

  /** Drops what a finished transaction no longer needs. The folder stays, so that its number is not given again. */
  tidy(id: string): void {
    for (const name of ["pending", "undone"] as const) rmSync(this.recordOf(id, name), { force: true });
  }

  private recordOf(id: string, name: StageStatus | "chosen" | "undone"): string {
    return path.join(this.folder, id, `${name}.json`);
  }

  readable(id: string, status: StageStatus): Stage | undefined {
    try {
      return this.read(id, status);
    } catch {
      // It is refused when it is asked for, and must not stand in the way of a new preview.
      return undefined;
    }
  }

  private all(): string[] {
    const names = isFolder(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => /^s\d+$/.test(name)).sort((a, b) => Number(a.slice(1)) - Number(b.slice(1)));
  }

  private allocate(): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (let number = Number(this.all().at(-1)?.slice(1) ?? 0) + 1; ; number++) {
      try {
        mkdirSync(path.join(this.folder, `s${number}`), { mode: 0o700 });
        return `s${number}`;
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
      }
    }
  }

  private forgetOld(): void {
    const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });
    const isOld = (file: string) => Date.now() - (statOf(file)?.mtimeMs ?? Date.now()) > FORGET_AFTER_MS;
    // Each status has its own allowance, so that previews never push out an edit that can still be undone.
    const kept = (["pending", "applied"] as const).flatMap((status) => {
      let bytes = 0;
      return this.ids(status)
        .reverse()
        .filter((id, rank) => {
          const record = this.recordOf(id, status);
          bytes += statOf(record)?.size ?? 0;
          return rank < MAX_STAGES && (rank === 0 || bytes <= MAX_KEPT_BYTES) && !isOld(record);
        });
    });
    // The newest folders may be another command's, whose record is on its way.
    for (const id of this.all().slice(0, -MAX_PARALLEL)) if (!kept.includes(id)) remove(path.join(this.folder, id));
    const top = editsFolder(this.call);
    for (const name of readdirSync(top).filter((one) => /^(agent|interrupted)-/.test(one)))
      if (isOld(path.join(top, name))) remove(path.join(top, name));
  }
}

/** Version 1 kept a recipe in place of the tool call, and sentences that said why a stage needs `force`. */
function fromVersion1(stage: { options: (StagedEdit & { recipe?: object; doubts: string[] })[] }): object {
  const options = stage.options.map(({ recipe, doubts, ...option }) => ({
    ...option,
    keepsMeaning: recipe !== undefined,
    newErrors: Number(/\d+/.exec(doubts.join())?.[0] ?? 0),
    incomplete: doubts.includes("was incomplete"),
    leftovers: [],
  }));
  return { ...stage, options };
}

/** Lets the agent's edits write in a root that it added on purpose. */
export function grantRoot(call: ToolCall, root: string): void {
  writeRecord(rootsRecord(call), { roots: [...new Set([...grantedRoots(call), root])] }, { fsync: false });
}

export function grantedRoots(call: ToolCall): string[] {
  return (readRecord<{ roots: string[] }>(rootsRecord(call))?.roots ?? []).filter((root) => call.roots.includes(root));
}

function rootsRecord(call: ToolCall): string {
  return path.join(agentFolder(call), "roots.json");
}

function agentFolder(call: ToolCall): string {
  const owner = hash("sha256", `${call.agent.id}\0${call.router.scopeOf(call.root).root}`).slice(0, 24);
  return path.join(editsFolder(call), `agent-${owner}`);
}
