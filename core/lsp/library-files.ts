import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import type { LaunchSpec } from "../model/launch.ts";
import { isMap } from "../model/merge.ts";
import { fromUri, isInside, toUri } from "../model/paths.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { statOf } from "../os/disk.ts";
import type { Channel, Response } from "./channel.ts";

/** Their answers can name thousands of library files, which are not worth unpacking. */
const SEARCHES = /\/(references|implementation|symbol|subtypes|incomingCalls)$/;

/**
 * Sends a request to a server that may name library code by URIs of its own, as for a class in an archive. That code is
 * saved in files, so that it is read like any other, and the server is asked about them by its own URIs.
 */
export async function requestWithLibraries(channel: Channel, method: string, params: object, signal: AbortSignal) {
  const { spec } = channel;
  if (!spec.libraryText) return channel.request(method, params, signal);
  const original = (uri: string, file = fromUri(uri)) =>
    file && isUnpacked(spec, file) ? readFileSync(`${file}.uri`, "utf8") : uri;
  const response: Response = await channel.request(method, withUris(params, original), signal);
  if (response.state !== "answered" || SEARCHES.test(method)) return response;
  const saved = new Map<string, string>();
  withUris(response.value, (uri) => fromUri(uri) ?? saved.set(uri, uri));
  const { method: textMethod, folder, extension } = spec.libraryText;
  for (const uri of saved.keys()) {
    const text = await channel.request<string | null>(textMethod, { uri }, signal);
    if (text.state !== "answered" || !text.value) continue;
    const name = path.parse(uri.replace(/\?.*/s, "")).name.replace(/\W/g, "_") + extension;
    // An archive can be built anew under its old name.
    const file = path.join(folder, hash("sha256", uri + text.value).slice(0, 12), name);
    if (!statOf(`${file}.uri`)) writeAtomically(`${file}.uri`, uri);
    if (!statOf(file)) writeAtomically(file, text.value);
    saved.set(uri, toUri(file));
  }
  return { ...response, value: withUris(response.value, (uri) => saved.get(uri) ?? uri) };
}

/** Whether the file is such a copy. The server must not be asked to open it. */
export function isUnpacked({ libraryText }: LaunchSpec, file: string): boolean {
  return libraryText !== undefined && isInside(libraryText.folder, file);
}

function withUris<T>(data: T, change: (uri: string) => unknown): T {
  if (Array.isArray(data)) return data.map((item: unknown) => withUris(item, change)) as T;
  if (!isMap(data)) return data;
  const changed = ([key, value]: [string, unknown]) => [
    key,
    /^(uri|targetUri)$/.test(key) && typeof value === "string" ? change(value) : withUris(value, change),
  ];
  return Object.fromEntries(Object.entries(data).map(changed)) as T;
}
