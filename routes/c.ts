import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { defineRoute, type Project, upwards } from "../core/api/index.ts";
import { EDIT_HOOKS } from "./c/edits.ts";
import { withBranchesOn } from "./shared/conditional-code.ts";

const DATABASE = "compile_commands.json";
const MAX_KEPT = 8;

/**
 * clangd indexes only the files in a compilation database, and writes its index beside that. So it is pointed at a
 * copy in the cache, or at one made up from the source files where the project has none.
 */
export default defineRoute({
  ...EDIT_HOOKS,
  withInactiveCode: (source, lines) => withBranchesOn(source, lines, ["1", "0"]),

  async configure(project) {
    const folders = [...upwards(project.nearest, project.root)].reverse();
    const own = folders
      .flatMap((folder) => [path.join(folder, DATABASE), path.join(folder, "build", DATABASE)])
      .find(existsSync);
    mkdirSync(project.cache, { recursive: true, mode: 0o700 });
    const folder = own
      ? copyOf(own, project.cache)
      : store(path.join(project.cache, "guessed"), await guessDatabase(project));
    return {
      environment: own ?? `no ${DATABASE}, so flags are guessed`,
      // Without dirty headers, a trial's text of a header would not reach the files that include it.
      servers: { clangd: { args: [`--compile-commands-dir=${folder}`, "--use-dirty-headers"] } },
    };
  },
});

/** An index outlives the flags that it was built with, so each version of a database has a folder, and so a server, of its own. */
function copyOf(database: string, cache: string): string {
  const { size, ctimeMs } = statSync(database);
  const pointer = path.join(cache, `${hash("sha1", `${database} ${size} ${ctimeMs}`)}.folder`);
  const known = existsSync(pointer) && readFileSync(pointer, "utf8");
  if (known && existsSync(known)) return known;
  const text = readFileSync(database, "utf8");
  const folder = store(path.join(cache, hash("sha1", text)), text);
  // The newest few stay, for other subprojects and for a switch back to another branch.
  const entries = readdirSync(cache).map((name) => path.join(cache, name));
  const age = (entry: string) => statSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  for (const old of entries
    .filter((entry) => entry !== folder)
    .sort((a, b) => age(b) - age(a))
    .slice(MAX_KEPT))
    rmSync(old, { recursive: true, force: true });
  writeFileAtomic.sync(pointer, folder);
  return folder;
}

function store(folder: string, text: string): string {
  const file = path.join(folder, DATABASE);
  if (existsSync(file) && readFileSync(file, "utf8") === text) return folder;
  mkdirSync(folder, { recursive: true });
  writeFileAtomic.sync(file, text);
  return folder;
}

async function guessDatabase({ root, files }: Project): Promise<string> {
  const all = await files();
  const flagsFile = path.join(root, "compile_flags.txt");
  const flags = existsSync(flagsFile)
    ? readFileSync(flagsFile, "utf8")
        .split(/\r?\n/)
        .map((flag) => flag.trim())
        .filter(Boolean)
    : includeFolders(root, all).map((folder) => `-I${folder}`);
  const units = all.filter((file) => !/\.(h\w*|inl|cuh)$/.test(file));
  return JSON.stringify(
    units.map((file) => ({
      directory: root,
      file,
      arguments: [/\.[cm]$/.test(file) ? "cc" : "c++", ...flags, "-c", file],
    })),
  );
}

/** The root, and each `include` or `src` folder with the folder around it. */
function includeFolders(root: string, files: string[]): string[] {
  const folders = [...new Set(files.map((file) => path.dirname(file)))].flatMap((folder) => [...upwards(folder, root)]);
  const usual = folders.filter((folder) => folder !== root && ["include", "src"].includes(path.basename(folder)));
  return [...new Set([root, ...usual.flatMap((folder) => [folder, path.dirname(folder)])])];
}
