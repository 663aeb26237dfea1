import type { Scope } from "./scope.ts";

/** All that the broker needs to run one server. The client resolves it, since PATH, trust and routes are the client's. */
export interface LaunchSpec extends Quirks {
  /** Agents whose specs have the same key share a server. */
  key: string;
  name: string;
  /** An absolute program, then its arguments. */
  command: string[];
  root: string;
  scope: Scope;
  env: Record<string, string>;
  /** File name or glob, to language id. */
  languages: Record<string, string>;
  /** The same for the related routes, whose files its own can import. */
  relatedLanguages?: Record<string, string>;
  /** The interpreter or build configuration that it was given, in words. */
  environment?: string;
  /** Globs from the root to open when the server starts. */
  warmup?: Warmup;
}

export interface Warmup {
  globs: string[];
  maxFiles: number;
}

/** How a server must be handled. schemas/route.schema.json describes each option. */
export interface Quirks {
  settings?: Record<string, unknown>;
  initializationOptions?: Record<string, unknown>;
  capabilities?: Record<string, unknown>;
  ready?: { kind: "none" | "progress" | "log" | "status"; pattern?: string };
  changes?: "notify" | "open" | "open-only" | "restart";
  loadFailure?: string;
  notifications?: string[];
  firstRequest?: { method: string; params: object };
  relatedText?: string;
  barrier?: string;
  queueMarker?: string;
  parsesLater?: boolean;
  emptyDeleted?: boolean;
  restartOn?: string[];
  reopenOn?: string[];
  reopenOnText?: string;
  diagnostics?: "auto" | "pull" | "push" | "barrier" | "none";
  needsSavedText?: boolean;
  rereadsOpenFiles?: boolean;
  checkOnSave?: string;
  publishCommand?: { command: string; arguments?: unknown[] };
  libraryText?: { method: string; folder: string; extension: string };
  costlyOpen?: boolean;
  maxOpenFiles?: number;
  anyWorkingFolder?: boolean;
  locksUp?: boolean;
  /** Set by a route's module: settings files that the server reads in place of the disk's. An empty text means the disk's. */
  shownFiles?: Record<string, string>;
  workspaceFolders?: boolean;
  outsideChanges?: "through-root" | "resend" | "restart";
  timeouts?: { start?: number; ready?: number; request?: number; diagnostics?: number };
}
