import type { FoundFile } from "../api/files.ts";
import type { Reply } from "../lsp/replies.ts";
import type { Caveat } from "../model/caveats.ts";
import type { LaunchSpec, Warmup } from "../model/launch.ts";
import type { Overlay, Query } from "../model/query.ts";
import type { Scope } from "../model/scope.ts";

/** Every request that a client can make of the broker, over a socket or in-memory streams alike. */
export interface Methods {
  hello(params: { client: string }): { build: string };
  "lsp/ask"(
    params: Dated & { spec: LaunchSpec; method: string; queries: Query[]; overlay?: Overlay; patience?: Patience },
  ): Reply;
  /** Starts a server, and says which of the methods it supports. */
  "lsp/warm"(params: Dated & { spec: LaunchSpec; methods?: string[]; warmup?: Warmup }): Warmed;
  /** Files that hold one of the words: whole and exact, or with `loose` as any part in any case. */
  "files/search"(params: Dated & { scope: Scope; words: string[]; loose?: boolean }): FoundFile[];
  /** Files that are not ignored, below `under`, whose names match one of the globs. */
  "files/list"(params: Dated & { scope: Scope; under?: string; globs?: string[] }): string[];
  /** The same, with ignored files and libraries. */
  "files/listAll"(params: { under: string; globs: string[] }): string[];
  /** Symbolic links to files and folders. Some may be gone. */
  "files/links"(params: Dated & { scope: Scope }): string[];
  /** Whether the server with this key is running, and with `ready`, has loaded its project. */
  "pool/has"(params: { key: string; ready?: boolean }): boolean;
  "pool/status"(params: { traffic?: boolean }): BrokerStatus;
  "pool/stop"(params: { under: string[]; server?: string; restart?: boolean }): ServerStatus[];
  /** Marks where an agent's tool calls begin and end, and says what those that ended have changed. */
  "feedback/look"(params: ActionUpdate & { scope: Scope; since: number }): ActionOutcome;
  /** Starts a server and has it load the file's project. The reply does not wait for that. */
  "feedback/warm"(params: { spec: LaunchSpec; file: string; since: number }): null;
  "broker/stop"(params: object): null;
}

export type Method = keyof Methods;
export type Params<M extends Method> = Parameters<Methods[M]>[0];
export type Result<M extends Method> = ReturnType<Methods[M]>;

/** What travels: a method's parameters, and an id that ties signs of life to the request. */
export interface Envelope<M extends Method = Method> {
  id: number;
  params: Params<M>;
}

/** Sent twice a second for each pending request, so that a client can tell a slow server from a frozen broker. */
export const ACTIVITY = "activity";
export interface Activity {
  id: number;
  message: string;
}

/** A read waits for `ms` after `from`, or after its server became ready if that is later. */
export type Patience = { from: number; ms: number };

interface Dated {
  /** When the agent's call began, by `now()`. Every change made before then is taken in first. */
  since: number;
}

/** A tool call that can write files: an edit of known files, or a command. */
export type Action = { files: string[] } | { command: string };

/** `null` where there was no file. */
export interface ObservedChange {
  path: string;
  before: string | null;
  after: string | null;
}

export interface ActionUpdate {
  agent: string;
  opens: Action[];
  closes: Action[];
  /** Whether the agent has no other tool call running. */
  idle: boolean;
}

export interface ActionOutcome {
  /** What the closed actions changed. */
  rewrites: ObservedChange[];
  /** Whether anything else has changed since the agent last looked. Nothing if it never has. */
  othersChanged: boolean | undefined;
}

export interface Warmed {
  supported: string[];
  opened: number;
  caveats: Caveat[];
}

export interface BrokerStatus {
  pid: number;
  /** Absent when the service runs inside the client. */
  socket?: string;
  log: string;
  residentBytes: number;
  clients: string[];
  servers: ServerStatus[];
  scopes: {
    root: string;
    files: number;
    /** Why it is scanned on each call, if it cannot be watched. */
    scanned?: string;
  }[];
}

export interface ServerStatus {
  name: string;
  state: "starting" | "loading" | "ready" | "stopped" | "failed";
  /** The server in words: its details, or with `traffic` its recent requests. */
  lines: string[];
}
