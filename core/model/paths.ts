import path from "node:path";
import picomatch from "picomatch";
import { URI } from "vscode-uri";
import { globList } from "./settings.ts";

export function toUri(file: string): string {
  return URI.file(file).toString();
}

/** Servers respell URIs, so only decoded paths are ever compared. Other schemes have no path, nor has a malformed URI. */
export function fromUri(uri: string): string | undefined {
  let parsed: URI;
  try {
    parsed = URI.parse(uri);
  } catch {
    return undefined;
  }
  if (parsed.scheme !== "file") return undefined;
  return parsed.fsPath.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** Whether `file` is `folder` or lies below it. Both are absolute and normal. */
export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** The relative path with forward slashes, as globs and answers spell it. */
export function relativeTo(folder: string, file: string): string {
  const relative =
    isInside(folder, file) && !folder.endsWith(path.sep) ? file.slice(folder.length + 1) : path.relative(folder, file);
  return relative.replaceAll(path.sep, "/");
}

/** The folder and its parents, nearest first, up to `top` or else the file system's root. */
export function* upwards(folder: string, top?: string): Generator<string> {
  for (let current = folder; ; current = path.dirname(current)) {
    yield current;
    if (current === top || current === path.dirname(current)) return;
  }
}

/** Tests a path against globs. A glob with no slash is matched against the file's name, any other against the path's end. */
export function fileMatcher(globs: readonly string[]): (file: string) => boolean {
  // Nearly all are a plain name, `*.ext` or `*.{a,b}`, which are not worth compiling.
  const isPlain = (glob: string) => /^\*?[\w.-]+$|^\*\.\{\w+(,[\w+]+)+\}$/.test(glob);
  const endings = globs
    .filter(isPlain)
    .flatMap((glob) =>
      glob.startsWith("*") ? glob.replace(/[*{}]/g, "").replaceAll(",", ",.").split(",") : path.sep + glob,
    );
  const compiled = (hasSlash: boolean) =>
    globs
      .filter((glob) => glob && !isPlain(glob) && glob.includes("/") === hasSlash)
      .map((glob) => picomatch.makeRe(hasSlash ? `**/${glob}` : glob, { dot: true }));
  let patterns: { names: RegExp[]; paths: RegExp[] } | undefined;
  return (file) => {
    if (endings.some((ending) => file.endsWith(ending))) return true;
    patterns ??= { names: compiled(false), paths: compiled(true) };
    const [name, whole] = [path.basename(file), file.replaceAll(path.sep, "/")];
    return patterns.names.some((one) => one.test(name)) || patterns.paths.some((one) => one.test(whole));
  };
}

/** Tests a file's spellings against a comma list of globs. `!` negates one, and a folder stands for all in it. */
export function patternMatcher(pattern: string | undefined): (...spellings: string[]) => boolean {
  const [wanted, unwanted] = [false, true].map((negated) => {
    const globs = globList(pattern)
      .filter((glob) => glob.startsWith("!") === negated)
      .map((glob) => glob.replace(/^!|\/$/g, ""))
      .map((glob) => (glob.includes("/") ? glob.replace(/^\.\//, "") : `**/${glob}`));
    const all = globs.flatMap((glob) => (/[*?]/.test(path.posix.basename(glob)) ? glob : [glob, `${glob}/**`]));
    return all.length > 0 ? picomatch(all, { dot: true }) : undefined;
  });
  return (...spellings) =>
    (!wanted || spellings.some((one) => wanted(one))) && !spellings.some((one) => unwanted?.(one));
}

/** A program as people call it: without its folder, or the extension that Windows adds. */
export function programName(program: string): string {
  return path.basename(program).replace(/\.(exe|cmd|bat)$/i, "");
}

/** Whether a URI names a part of a file, such as a notebook's cell. Its positions do not count in the file's text. */
export function isFragment(uri: string): boolean {
  return uri.startsWith("file:") && uri.includes("#");
}
