import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { HspError } from "../model/errors.ts";
import { isInside, relativeTo, upwards } from "../model/paths.ts";
import { isRacy, realPath, stampOf, statOf, textOf } from "./disk.ts";
import { runGitSync } from "./git.ts";
import type { Stamps } from "./stamps.ts";

/**
 * What git says about the files of one repository. A folder that is none, or that git refuses to open, is taken as an
 * empty repository, so its ignore files still apply. Without git nothing is ignored or tracked.
 */
export class Repository {
  private readonly answers = new Map<string, { stamp: string; holds: boolean }>();
  private settings: { files: string[]; stamp: string } | undefined;

  constructor(
    readonly root: string,
    readonly git: string | undefined,
  ) {}

  /** Differs whenever the index, the config or a file of excludes does. It does not cover `.gitignore` files. */
  stamp(): string {
    if (!this.settings || this.settings.stamp !== stampOfAll(this.settings.files)) {
      const files = this.settingsFiles();
      this.settings = { files, stamp: stampOfAll(files) };
    }
    return this.settings.stamp + stampOfAll([path.join(gitFolders(this.root).own, "index")]);
  }

  /** All that is ignored. A folder stands for everything in it, and ends with a separator. */
  ignoredPaths(): Set<string> {
    const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    const names = this.run(args).split("\0").filter(Boolean);
    // Git also lists a folder that merely holds only ignored files, followed by those. A new file in it may be source.
    const byRule = names.filter((name, index) => !name.endsWith("/") || !names[index + 1]?.startsWith(name));
    return new Set(byRule.map((name) => path.join(this.root, name)));
  }

  ignores(file: string): boolean {
    const rules = [...upwards(path.dirname(file), this.root)].map((folder) => path.join(folder, ".gitignore"));
    return this.lists(["check-ignore", "--no-index"], file, rules) && !this.tracks(file);
  }

  /** Whether the file, or any file in the folder, is in the index. */
  tracks(file: string): boolean {
    return this.lists(["--literal-pathspecs", "ls-files"], file, []);
  }

  private lists(command: string[], file: string, dependsOn: string[]): boolean {
    const args = [...command, "--", `./${relativeTo(this.root, file)}`];
    const stamp = this.stamp() + stampOfAll(dependsOn);
    const known = this.answers.get(args.join(" "));
    const holds = known?.stamp === stamp ? known.holds : this.run(args) !== "";
    this.answers.set(args.join(" "), { stamp, holds });
    return holds;
  }

  private settingsFiles(): string[] {
    const { common } = gitFolders(this.root);
    const user = path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "git");
    const listed = this.run(["config", "-z", "--list", "--show-origin"]);
    const named = [...listed.matchAll(/(?<=(?:^|\0)file:|\0core\.excludesfile\n)[^\0]+/g)];
    return [
      ...new Set(named.map(([file]) => path.resolve(this.root, file.replace(/^~(?=\/)/, homedir)))),
      ...[path.join(homedir(), ".gitconfig"), path.join(user, "config"), path.join(user, "ignore")],
      ...[path.join(common, "config"), path.join(common, "info", "exclude")],
    ];
  }

  private run(args: string[]): string {
    if (!this.git) return "";
    const answered = (status: number | null) => status === 0 || (status === 1 && args[0] === "check-ignore");
    const own = isRepository(this.root) ? runGitSync(this.git, this.root, args) : undefined;
    if (own && answered(own.status)) return own.stdout;
    const empty = mkdtempSync(path.join(tmpdir(), "hsp-git-"));
    try {
      for (const name of ["objects", "refs"]) mkdirSync(path.join(empty, name));
      writeFileSync(path.join(empty, "HEAD"), "ref: refs/heads/main\n");
      const { status, stdout, stderr, error } = runGitSync(this.git, this.root, [`--git-dir=${empty}`, ...args]);
      if (answered(status)) return stdout;
      throw new HspError(
        `git could not tell what is ignored in ${this.root}: ${error?.message ?? stderr.trim()}. Check that \`git status\` works there.`,
      );
    } finally {
      rmSync(empty, { recursive: true, force: true });
    }
  }
}

export function isRepository(folder: string): boolean {
  return existsSync(path.join(folder, ".git"));
}

/**
 * Whether a repository inside the tree at `top` is a workspace of its own: a second worktree, or any repository in the
 * home folder. In a plain folder, a worktree of a repository that lies elsewhere is the only copy, and so belongs.
 */
export function standsApart(top: string, nested: string): boolean {
  const { own, common } = gitFolders(nested);
  return isInside(top, realPath(homedir())) || (own !== common && (isRepository(top) || isInside(top, common)));
}

/** The checkout's own git folder, and the one that all worktrees of its repository share. */
export function gitFolders(root: string): { own: string; common: string } {
  const own = path.resolve(root, /^gitdir: (.+)/.exec(textOf(path.join(root, ".git")).trim())?.[1] ?? ".git");
  const common = textOf(path.join(own, "commondir")).trim();
  return { own, common: common ? realPath(path.resolve(own, common)) : own };
}

/** A file too new for its stamp to vouch for it gets one that never comes again. */
function stampOfAll(files: string[]): string {
  return files
    .map(statOf)
    .map((stats) => (isRacy(stats) ? Math.random() : stampOf(stats)))
    .join();
}

/** Anyone can write a `.git` file, so the repository must name this folder as its worktree too. */
export function mainWorktree(folder: string, stamps?: Stamps): string | undefined {
  const link = path.join(folder, ".git");
  const [, target] = /^gitdir: (.+)$/.exec(textOf(link).trim()) ?? [];
  if (!target) return undefined;
  const record = realPath(path.resolve(folder, target));
  const repository = path.resolve(record, "../../..");
  const backLink = path.join(record, "gitdir");
  stamps?.stat(backLink);
  const isListed =
    path.dirname(record) === path.join(repository, ".git", "worktrees") &&
    realPath(path.resolve(record, textOf(backLink).trim())) === link;
  return isListed ? repository : undefined;
}

/** The repository that lists this folder as a submodule. A clone that merely lies inside another has none. */
export function superproject(folder: string, stamps?: Stamps): string | undefined {
  return [...upwards(folder)].slice(1).find((above) => {
    const file = path.join(above, ".gitmodules");
    stamps?.stat(file);
    const listed = textOf(file).matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm);
    return [...listed].some(([, name]) => name === relativeTo(above, folder));
  });
}
