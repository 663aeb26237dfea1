import { readFileSync } from "node:fs";
import path from "node:path";
import type { Variables } from "../../api/index.ts";
import type { Route } from "../../api/route.ts";
import { type Fields, fieldsOf, text, texts } from "../adapter.ts";

export interface InitTarget {
  /** HSP's own folder. */
  root: string;
  /** The words that run `hsp`. */
  hsp: [string, ...string[]];
  /** The shell line that hands an event to `hsp hook stdin`. */
  hookCommand(kind: string, host: string): string;
  /** The project to set up; nothing for all of the user's. */
  project: string | undefined;
  /** The file that takes the place of the first. */
  file: string | undefined;
  applicationData: string;
  variables: Variables;
  routes: Route[];
}

export interface HostSetup {
  /** The first holds the MCP servers. */
  files: Record<string, HostSetting[]>;
  /** The host counts as installed if one of the programs is on PATH, or one of the files exists. */
  signs: { programs: string[]; files: string[] };
  /** Why it needs no entries, if it has HSP in another way. */
  hasHsp?: string;
  next: string;
}

/** One thing that a host's config must hold: a value at a key, or items in the list there. */
export type HostSetting =
  | {
      at: string[];
      value?: unknown;
      /** `format` belongs to the file and not to HSP. `unread` is a place where an entry has no effect. */
      role?: "format" | "unread";
    }
  | { at: string[]; items: unknown[]; isOurs(item: unknown): boolean; whyOutdated?(item: unknown): string | undefined };

/** A command may wait at the build gate, and a report takes as long as the user's budget. */
export const TIMEOUT_SECONDS = {
  "session.start": 30,
  "session.end": 10,
  "session.stop": 120,
  "subagent.start": 30,
  "subagent.stop": 120,
  prompt: 30,
  "tool.before": 600,
  "tool.after": 120,
};

/** `key` is the host's name for its map of MCP servers. */
export function serverSetting(key: string, [command, ...args]: InitTarget["hsp"], more: Fields = {}): HostSetting {
  return { at: [key, "hsp"], value: { command, args: [...args, "mcp"], ...more } };
}

export function hookSetting(event: string, ...items: object[]): HostSetting & { items: unknown[] } {
  return { at: ["hooks", event], items, isOurs: isOwnHook };
}

/** One of the hook files that HSP ships for hosts: by event, its groups of hooks. */
export function shippedHooks(root: string, name: string): [string, { matcher?: string; hooks: Fields[] }[]][] {
  return Object.entries(JSON.parse(readFileSync(path.join(root, "hooks", name), "utf8")).hooks);
}

/** Only the forms that `hsp init` writes or wrote. A hook of the user's own that runs `hsp` is theirs. */
function isOwnHook(hook: unknown): boolean {
  const { command, args, server, tool } = fieldsOf(hook);
  return (
    (server === "hsp" && tool === "hsp_hook") ||
    (command === "node" && /[\\/]bin[\\/]hsp(-redirect-hook)?\.cjs$/.test(texts(args)[0] ?? "")) ||
    /^(hsp|node .*hsp\.cjs['"]?) hook stdin [\w.]+ --host \w+; exit 0$/.test(text(command) ?? "")
  );
}
