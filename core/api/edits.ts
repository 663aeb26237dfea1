import type { TextEdit } from "vscode-languageserver-protocol";
import type { Move } from "../model/moves.ts";
import type { Place } from "../model/place.ts";
import type { Overlay } from "../model/query.ts";
import type { Source } from "../model/source.ts";
import type { Splice } from "../model/splices.ts";
import type { Finding } from "./impact.ts";
import type { Reason } from "./references.ts";

export interface Edits {
  /**
   * Bounds an edit, tries it in the servers' memory and stages it for lsp_confirm. Returns the preview. Several
   * proposals are alternatives, of which one can be applied.
   */
  propose(proposal: Proposal | Proposal[], options?: PreviewOptions): Promise<string>;
  /** What the files would become. Refuses what `propose` would, and neither tries nor stages anything. */
  plan(proposal: Omit<Proposal, "title">): Promise<FileEdit[]>;
  /** The agent's stages with this status, oldest first. */
  stages(status: "pending" | "applied"): StageSummary[];
  /** Writes a pending stage, whole or not at all. */
  apply(stage: string, options: ApplyOptions): Promise<EditResult>;
  undo(stage: string): Promise<EditResult>;
  discard(stage: string): Promise<void>;
}

/** Each path names a file by where it is now, and each position counts in its present text. */
export interface Proposal {
  title: string;
  edits?: Record<string, TextEdit[]>;
  moves?: Move[];
  /** New files and their texts. */
  creates?: Record<string, string>;
  deletes?: string[];
  /** Places that the edit should perhaps change, and does not. Each must be settled before it is applied. */
  doubts?: Doubt[];
  /** Prose that goes on spelling what was changed. */
  mentions?: Doubt[];
  /** What the edit would break and no server reports. Each counts as a new error. */
  errors?: (Place & { message: string })[];
  /** The preview's first line. Default: the title. */
  heading?: string;
  /** What the bus is told that it is about. */
  symbols?: string[];
  /** The words that a new use would spell. Default: the names of the declarations that the edit touches. */
  watch?: string[];
  /** The other files that it could break. Default: the likely dependents of what it touches. */
  check?: string[];
  /** Texts that the trial is shown and that are not written, such as what the next build will make. */
  assumes?: Overlay;
  /** Files in which a trial would be wrong, and why. lsp_confirm checks them once they are written. */
  unchecked?: { files: string[]; cause: string };
  /** Code goes from one file to the other, and takes the errors that it has along. */
  carries?: Move;
  /** Set if the code means the same afterwards, so that an error which stays in its place is the same error. */
  keepsMeaning?: boolean;
}

/** Doubts are listed under their cause. */
export interface Doubt extends Place, Reason {
  /** What including it does to its file. Without this it can only be skipped. */
  edit?: TextEdit;
}

export interface PreviewOptions {
  /** A later preview with the same subject takes this one's place. Default: the tool and its arguments. */
  subject?: string;
  /** The arguments with which lsp_confirm runs the tool again if the code has changed. Default: this call's. */
  repeatWith?: Record<string, unknown>;
  /** Lists the doubts and mentions from this one on. */
  offset?: number;
}

/** One file's part in an edit. */
export interface FileEdit {
  /** Where it is now, and where it will be. */
  path: string;
  to: string;
  /** Nothing for a file that does not exist then, and on both sides for a moved file that is not source text. */
  before: Source | undefined;
  after: Source | undefined;
  splices: Splice[];
}

export interface StageSummary {
  id: string;
  subject: string;
  /** Its alternatives. */
  options: { title: string; leftovers: Leftover[] }[];
}

export interface ApplyOptions {
  index: number;
  force?: boolean;
  /** Indexes of leftovers. */
  include?: number[];
  skip?: number[];
}

/** What was written, and how the errors and warnings on disk changed. */
export interface EditResult {
  title: string;
  files: string[];
  checked: number;
  /** Each can be given a handle, which is anchored in the new text. */
  arisen: (Finding & { path: string; handle(): string })[];
  resolved: number;
}

/** The edited texts, as `AskOptions.overlay` takes them. */
export function overlayOf(edits: FileEdit[]): Overlay {
  const gone = edits.flatMap(({ path, to, before, after }) =>
    before && (!after || path !== to) ? [[path, null]] : [],
  );
  return Object.fromEntries([...gone, ...edits.flatMap(({ to, after }) => (after ? [[to, after.text]] : []))]);
}

/** A doubt or a mention in a stage. Its handle is `u` and its index. */
export interface Leftover extends Doubt {
  isDoubt: boolean;
  /** A digest of its line as the preview saw it. */
  text: string;
}
