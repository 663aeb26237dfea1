import { hash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { type Project, upwards } from "../../core/api/index.ts";

const SOURCES = path.join("lib", "rustlib", "src", "rust", "library");

/**
 * The standard library's crates, in a folder without their workspace's Cargo.toml. Given that file, rust-analyzer asks
 * Cargo for the library's dependencies, and if those cannot be fetched it loses `Vec` and the rest of the prelude.
 * Without it, it wires the crates together by itself. Nothing if no toolchain has the sources.
 */
export function standardLibrary(project: Project): { sources: string; view: string } | undefined {
  const sources = [project.env.RUST_SRC_PATH, ...toolchains(project).map((folder) => path.join(folder, SOURCES))].find(
    (folder) => folder && existsSync(path.join(folder, "core")),
  );
  if (!sources) return undefined;
  const crates = readdirSync(sources).filter((name) => !name.startsWith("Cargo."));
  const view = path.join(project.cache, `library-${hash("sha1", [sources, ...crates].join()).slice(0, 12)}`);
  if (!existsSync(view)) linkAll(sources, crates, view);
  return { sources, view };
}

/** The toolchains behind the programs on PATH, in order. They are found by reading, since a project can choose what `rustc` runs. */
function toolchains(project: Project): string[] {
  const folders = (project.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const program = (folder: string, name: string) =>
    [name, `${name}.exe`].map((file) => path.join(folder, file)).find(existsSync);
  return folders.flatMap((folder) => {
    const found = program(folder, "rustc") ?? program(folder, "rust-analyzer");
    if (!found) return [];
    return program(folder, "rustup") ? rustupToolchains(project) : path.dirname(path.dirname(realpathSync(found)));
  });
}

function rustupToolchains({ env, root, boundary }: Project): string[] {
  const home = env.RUSTUP_HOME ?? path.join(homedir(), ".rustup");
  const read = (file: string, pattern: RegExp) =>
    existsSync(file) ? pattern.exec(readFileSync(file, "utf8"))?.[1] : undefined;
  const pinned = [...upwards(root, boundary)].flatMap((folder) =>
    ["rust-toolchain", "rust-toolchain.toml"].flatMap(
      (name) => read(path.join(folder, name), /^\s*(?:channel\s*=\s*["'])?([\w.-]+)(?:["']|\s*$)/m) ?? [],
    ),
  );
  const wanted =
    env.RUSTUP_TOOLCHAIN ?? pinned[0] ?? read(path.join(home, "settings.toml"), /^default_toolchain = "(.+)"/m);
  const installed = path.join(home, "toolchains");
  const names = existsSync(installed) ? readdirSync(installed) : [];
  return names
    .filter((name) => name === wanted || name.startsWith(`${wanted}-`))
    .map((name) => path.join(installed, name));
}

/** The folder appears whole or not at all, since other clients may be making it too. */
function linkAll(sources: string, names: string[], view: string): void {
  mkdirSync(path.dirname(view), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${view}-`);
  for (const name of names) symlinkSync(path.join(sources, name), path.join(draft, name), "junction");
  try {
    renameSync(draft, view);
  } catch {
    rmSync(draft, { recursive: true });
  }
}
