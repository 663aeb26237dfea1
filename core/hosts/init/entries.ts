import path from "node:path";
import { parse } from "shell-quote";
import which from "which";
import { isMap } from "../../model/merge.ts";
import { fromUri } from "../../model/paths.ts";
import { statOf } from "../../os/disk.ts";
import { texts } from "../adapter.ts";
import type { KeyPath } from "./json-text.ts";
import type { HostSetting } from "./target.ts";

const OWN_FILE = /[\\/](hsp(-mcp|(-redirect-hook)?\.cjs)?|hooks[\\/]opencode\.ts)$/;

/** One of HSP's entries in a host's config. */
export interface ConfigEntry {
  at: KeyPath;
  value: unknown;
  /** Why it does not work, if it does not. */
  stale?: string;
}

/** What a parsed config holds of a setting. It throws if the config has no room for one. */
export function entriesOf(config: unknown, setting: HostSetting): ConfigEntry[] {
  const { at } = setting;
  const value = at.reduce((parent, key, depth) => {
    if (parent === undefined) return undefined;
    if (isMap(parent)) return parent[key];
    throw new Error(`${at.slice(0, depth).join(".") || "its content"} is not an object`);
  }, config);
  if (value === undefined) return [];
  if (!("items" in setting))
    return [{ at, value, stale: setting.role === "unread" ? "is under a key that is not read" : whyGone(value) }];
  if (!Array.isArray(value)) throw new Error(`${at.join(".")} is not a list`);
  const ours = (item: unknown, at: KeyPath): ConfigEntry[] =>
    setting.isOurs(item) ? [{ at, value: item, stale: setting.whyOutdated?.(item) ?? whyGone(item) }] : [];
  return value.flatMap((item: unknown, index) => {
    const hooks: unknown[] = isMap(item) && Array.isArray(item.hooks) ? item.hooks : [];
    const inner = hooks.flatMap((hook, place) => ours(hook, [...at, index, "hooks", place]));
    if (inner.length === 0) return ours(item, [...at, index]);
    // A group of hooks may hold the user's too.
    if (inner.length < hooks.length) return inner;
    return { at: [...at, index], value: item, stale: inner.find(({ stale }) => stale)?.stale };
  });
}

/** A path that only the host can work out, being relative or having variables, is taken to be there. */
function whyGone(entry: unknown): string | undefined {
  const { command, args } = isMap(entry) ? entry : { command: [entry], args: [] };
  const isShellLine = typeof command === "string" && command.endsWith("; exit 0");
  const words = isShellLine ? texts(parse(command, (name) => `$${name}`)) : [...texts(command), ...texts(args)];
  if (words[0] === "hsp" && !which.sync("hsp", { nothrow: true })) return "runs hsp, which is not on PATH";
  const gone = words
    .map((word) => (word.startsWith("file:") && fromUri(word)) || word)
    .find((file) => path.isAbsolute(file) && OWN_FILE.test(file) && !file.includes("$") && !statOf(file));
  return gone && `names ${gone}, which does not exist`;
}
