import path from "node:path";
import pMap from "p-map";
import type { TextChange } from "../../api/impact.ts";
import { HspError, messageOf } from "../../model/errors.ts";
import { groupBy, someOf, uniqueBy } from "../../model/lists.ts";
import { gitStatus, runGit } from "../../os/git.ts";
import { isRepository } from "../../os/repository.ts";
import { listFiles } from "../../session/file-arguments.ts";
import type { ToolCall } from "../../session/tool-call.ts";

const MAX_CHANGED_FILES = 1000;

/** The files for which `wanted` holds that differ from the last commit or from `since`, with both texts. */
export async function changesSince(
  call: ToolCall,
  wanted: (file: string) => boolean,
  since = "HEAD",
): Promise<TextChange[]> {
  const { root: top, git } = call.router.scopeOf(call.root);
  const refusal = (why: string) => new HspError(`${why}. Name the files or symbols instead.`, "usage");
  const files = await listFiles(call, top);
  const rootOf = (file: string) => call.router.repositoryOf(path.dirname(file)).root;
  const byRoot = groupBy(files, rootOf);
  const roots = [...new Set([top, ...byRoot.keys()])].filter(isRepository);
  if (!git || roots.length === 0)
    throw refusal(`${top} is not a git repository, or git is not installed, so there are no changed files to check`);
  const loose = [...byRoot]
    .flatMap(([root, own]) => (roots.includes(root) ? [] : own.filter(wanted)))
    .map((file) => call.display(file));
  if (loose.length > 0) call.notes.add(`Files in no repository are checked only when named: ${someOf(loose, 3)}.`);
  // A revision means something only in the workspace's own repository.
  const own = call.router.repositoryOf(call.root).root;
  const range = since === "HEAD" ? undefined : await commitRange(git, own, since, call.signal);
  const statuses = await pMap(
    range?.to ? [] : roots,
    async (root) => {
      const status = await gitStatus(git, root, call.signal).catch((error: unknown) => {
        throw refusal(
          `git could not list the changed files of ${root} (${messageOf(error).trim().split("\n").at(-1)})`,
        );
      });
      return status.map((entry) => ({ ...entry, root }));
    },
    { concurrency: 4 },
  );
  const all = [...(range?.files.map((entry) => ({ ...entry, root: own })) ?? []), ...statuses.flat()];
  const located = all.map((entry) => ({ ...entry, file: path.join(entry.root, entry.name) }));
  const entries = uniqueBy(located, ({ file }) => file).filter(({ file }) => wanted(file));
  if (entries.length > MAX_CHANGED_FILES)
    throw refusal(`git shows ${entries.length} changed source files, past the limit of ${MAX_CHANGED_FILES}`);
  return pMap(
    entries,
    async ({ code, name, root, file }) => {
      const textAt = (commit: string) =>
        runGit(git, root, ["cat-file", "blob", `${commit}:${name}`], call.signal).then(
          (text) => text.replace(/^\uFEFF/, ""),
          () => undefined,
        );
      return {
        path: file,
        before: /[?A]/.test(code) ? undefined : await textAt((root === own && range?.from) || "HEAD"),
        after: range?.to ? await textAt(range.to) : call.readable(file)?.text,
      };
    },
    { concurrency: 4 },
  );
}

/** The commits that a revision, `a..b` or `a...b` means, and the files that differ between them, or else up to HEAD. */
async function commitRange(program: string, root: string, text: string, signal?: AbortSignal) {
  const run = (...args: string[]) => runGit(program, root, args, signal);
  const refuse = (): never => {
    const advice = "Give a commit, branch or tag, such as HEAD~1 or main, or a range such as main..HEAD.";
    throw new HspError(`git finds no revision ${text} in ${root}. ${advice}`, "usage");
  };
  const commit = async (name = "") =>
    (name.startsWith("-")
      ? refuse()
      : await run("rev-parse", "--verify", `${name || "HEAD"}^{commit}`).catch(refuse)
    ).trim();
  const [, first = text, dots, last] = /^(.*?)(\.{2,3})(.*)$/.exec(text) ?? [];
  const [start, end] = await Promise.all([commit(first), commit(last)]);
  const from = dots === "..." ? (await run("merge-base", start, end).catch(refuse)).trim() : start;
  const listed = await run("diff-tree", "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules", from, end);
  const files = [...listed.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, code = "", name = ""]) => ({ code, name }));
  return { from, to: dots ? end : undefined, files };
}
