import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { defineRoute, type Project, upwards } from "../core/api.ts";

const DATABASE = "compile_commands.json";

/**
 * clangd indexes only the files in a compilation database, and writes its index beside that. So it is pointed at a
 * copy in the cache, or at one made up from the source files where the project has none.
 */
export default defineRoute({
  async configure(project) {
    const folders = [...new Set([project.root, ...upwards(project.nearest, project.root)])];
    const own = folders
      .flatMap((folder) => [path.join(folder, DATABASE), path.join(folder, "build", DATABASE)])
      .find(existsSync);
    // Each source of commands has a folder of its own, and so a server of its own.
    const folder = path.join(
      project.cache,
      own ? Buffer.from(path.relative(project.root, own)).toString("hex").slice(-120) : "guessed",
    );
    const copy = path.join(folder, DATABASE);
    const written = statSync(copy, { throwIfNoEntry: false });
    const text = !own
      ? await guessDatabase(project)
      : !written || statSync(own).ctimeMs >= written.mtimeMs
        ? readFileSync(own, "utf8")
        : undefined;
    if (text !== undefined && (own || !written || readFileSync(copy, "utf8") !== text)) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileAtomic.sync(copy, text);
    }
    return {
      environment: own ?? `no ${DATABASE}, so flags are guessed`,
      // Without dirty headers, a trial's text of a header would not reach the files that include it.
      servers: {
        clangd: { args: [`--compile-commands-dir=${folder}`, "--use-dirty-headers"], restartOn: own ? [own] : [] },
      },
    };
  },
});

async function guessDatabase({ root, files }: Project): Promise<string> {
  const flagsFile = path.join(root, "compile_flags.txt");
  const flags = existsSync(flagsFile)
    ? readFileSync(flagsFile, "utf8")
        .split(/\r?\n/)
        .map((flag) => flag.trim())
        .filter(Boolean)
    : ["-I.", "-Iinclude", "-Isrc"];
  const units = (await files()).filter((file) => !/\.(h\w*|inl)$/.test(file));
  return JSON.stringify(
    units.map((file) => ({
      directory: root,
      file,
      arguments: [file.endsWith(".c") ? "cc" : "c++", ...flags, "-c", file],
    })),
  );
}
