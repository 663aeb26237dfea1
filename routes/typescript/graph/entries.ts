import path from "node:path";
import { parse } from "jsonc-parser/lib/esm/main.js";
import type { Context, EntryPoint } from "../../../core/api/index.ts";
import { at, textOf } from "../../shared/project-files.ts";
import { Resolver } from "../links/resolver.ts";
import { resolved } from "../move/resolution.ts";

/** What each package.json and index.html leads to, traced back from the build to its source. */
export function scriptEntries({ files }: { files: string[] }, ctx: Context): EntryPoint[] {
  const known = new Set(files);
  const resolver = new Resolver(ctx);
  const fileAt = (named: string) => resolved((file) => (known.has(file) ? "file" : undefined), named, "module");
  const entry = (targets: string[], name: string, kind: EntryPoint["kind"]): EntryPoint[] => {
    const sources = targets.flatMap((target) => resolver.sourceOf(target) ?? fileAt(target) ?? []);
    const source = sources.find((file) => known.has(file) && /\.[cm]?[jt]sx?$|[\\/][^.]+$/.test(file));
    return source ? [{ path: source, name, kind }] : [];
  };
  return files.flatMap((file) => {
    const folder = path.dirname(file);
    if (path.basename(file) === "index.html") {
      const scripts = [...textOf(file).matchAll(/<script\b[^<>]*\bsrc=["']([^"']+)/g)];
      return entry(
        scripts.map(([, source = ""]) => path.join(folder, source)),
        "index.html",
        "program",
      );
    }
    if (path.basename(file) !== "package.json") return [];
    const manifest: unknown = parse(textOf(file));
    const [name, bin] = [String(at(manifest, "name") ?? path.basename(folder)), at(manifest, "bin") ?? {}];
    const programs = Object.entries(typeof bin === "string" ? { [name]: bin } : bin).flatMap(([command, target]) =>
      entry([path.join(folder, String(target))], command, "program"),
    );
    if (!["main", "module", "exports"].some((key) => at(manifest, key)) && at(manifest, "private")) return programs;
    const subpaths = Object.keys(at(manifest, "exports") ?? {}).filter((key) => /^\.\/[^*]+$/.test(key));
    const usual = ["src/index", "src/mod", "src/main"].map((one) => path.join(folder, one));
    return [
      ...programs,
      ...entry([...resolver.entriesOf(folder, "."), ...usual], name, "library"),
      ...subpaths.flatMap((subpath) => entry(resolver.entriesOf(folder, subpath), name + subpath.slice(1), "module")),
    ];
  });
}
