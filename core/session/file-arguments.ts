import { homedir } from "node:os";
import path from "node:path";
import { HspError } from "../model/errors.ts";
import { someOf } from "../model/lists.ts";
import { nearest } from "../model/nearest.ts";
import { fromUri, isInside } from "../model/paths.ts";
import { isFolder, realPath, statOf } from "../os/disk.ts";
import type { ToolCall } from "./tool-call.ts";

/** A file or folder from an absolute path, a relative path or a unique ending such as a base name. */
export async function resolvePath(call: ToolCall, input: string): Promise<string> {
  const text = input.startsWith("file://") ? (fromUri(input) ?? input) : input.replace(/^~(?=\/)/, homedir);
  const direct = call.roots.map((root) => path.resolve(root, text)).find(statOf);
  if (direct) return admit(call, realPath(direct));
  const all = path.isAbsolute(text) ? [] : await listFiles(call, undefined);
  const ending = path.sep + path.normalize(text);
  const matches = all.filter((file) => file.endsWith(ending));
  if (matches.length > 1)
    throw new HspError(
      `${input} matches ${matches.length} files. Send one of: ${someOf(
        matches.map((file) => call.display(file)),
        20,
      )}`,
      "usage",
    );
  if (matches[0]) return admit(call, matches[0]);
  const base = path.basename(text);
  const names = [
    base,
    ...nearest(
      base,
      all.map((file) => path.basename(file)),
      2,
    ),
  ];
  const near = names
    .flatMap((name) => all.filter((file) => path.basename(file) === name))
    .map((file) => call.display(file));
  throw new HspError(
    `No file ${input} in ${call.root}. ${near.length > 0 ? `Similar: ${someOf(near, 3)}` : "Check the path."}`,
  );
}

/** A readable source file that a route claims. */
export async function resolveFile(call: ToolCall, input: string): Promise<string> {
  const file = await resolvePath(call, input);
  call.source(file);
  call.routeOf(file);
  return file;
}

/** The files that are not ignored, below a folder or in all the agent's trees. */
export async function listFiles(call: ToolCall, under: string | undefined): Promise<string[]> {
  const scopes = under ? [call.router.scopeOf(under)] : call.scopes;
  const lists = scopes.map((scope) =>
    call.once(`files ${scope.root}\0${under}`, () => call.broker("files/list", { scope, under, since: call.since })),
  );
  const files = (await Promise.all(lists)).flat();
  if (scopes.every(({ git }) => git)) for (const file of files) call.showable.add(file);
  return files;
}

/** A file outside the known roots adds its own, unless a server led to it as a library. */
function admit(call: ToolCall, file: string): string {
  call.showable.add(file);
  if (call.scopes.some(({ root }) => isInside(root, file)) || call.workspace.origins.has(file)) return file;
  const { root } = call.router.scopeOf(isFolder(file) ? file : path.dirname(file));
  call.agent.added.push(root);
  call.notes.add(`${root} was added as a workspace root.`);
  return file;
}
