import { isBuiltin } from "node:module";
import path from "node:path";
import { isInside, relativeTo, upwards } from "../../../core/api/index.ts";
import { type Alias, starOf } from "./aliases.ts";
import type { Layout } from "./layout.ts";
import { type Lookup, resolved } from "./resolution.ts";
import type { MoveScene, PathFinding, PathText } from "./scene.ts";

export const RELATIVE = /^\.\.?(\/|$)/;
export const NOT_BUILT = "it names build output, and the moved file is no longer built there";
/** Webpack's loaders, the path, and a query or fragment. */
const PARTS = /^(.*!)?(#?[^?#]*)(.*)$/s;

type Respelling = Pick<PathFinding, "text" | "cause" | "bySetting">;

/** What the moves do to one written path. Empty if it is not understood. */
export function follow(scene: MoveScene, file: string, { start, text }: PathText, lookup: Lookup): PathFinding[] {
  const [, prefix = "", specifier = ""] = (lookup === "disk" ? [text, "", text] : PARTS.exec(text)) ?? [];
  const found =
    specifier && !/^[a-z][\w+.-]*:|^\/\//i.test(specifier) ? respell(scene, file, specifier, lookup) : undefined;
  if (!found) return [];
  const written = found.text && specifier.endsWith("/") ? found.text.replace(/\/?$/, "/") : found.text;
  const span = { start: start + prefix.length, end: start + prefix.length + specifier.length };
  if (written && /["'`\\]/.test(written) && written !== specifier)
    return [{ ...span, cause: "the new path has a character that must be escaped here" }];
  return [{ ...found, ...span, text: written === specifier ? undefined : written }];
}

function respell(scene: MoveScene, file: string, specifier: string, lookup: Lookup): Respelling | undefined {
  const { layout, aliases } = scene;
  const folder = path.dirname(file);
  const isExplicit = RELATIVE.test(specifier);
  const mayBeRelative = isExplicit || (lookup !== "module" && !specifier.startsWith("/"));
  const near = mayBeRelative ? relativePath(layout, file, specifier, lookup) : undefined;
  if (near) return near;
  if (isExplicit) return unresolvedPath(layout, file, specifier, lookup);
  if (lookup === "module" && isBuiltin(specifier)) return {};
  for (const alias of aliases.from(folder)) {
    const found = throughAlias(scene, file, specifier, lookup, alias);
    if (found) return found;
  }
  if (lookup !== "module" && lookup !== "style") return undefined;
  return aliases.isDependency(folder, specifier) ? {} : byEnding(scene, specifier, lookup);
}

function relativePath(layout: Layout, file: string, specifier: string, lookup: Lookup): Respelling | undefined {
  // A path that ends like a folder never means a file of that name.
  const isIndex = lookup === "module" && /(^|\/)\.{0,2}$/.test(specifier);
  const named = path.resolve(path.dirname(file), specifier);
  const index =
    isIndex && layout.before(path.join(named, "package.json")) === undefined ? path.join(named, "index") : undefined;
  const found = layout.relocate(index ?? named, lookup);
  if (!found) return undefined;
  if (!found.named) return { cause: NOT_BUILT };
  const target = index && path.basename(found.named) === "index" ? path.dirname(found.named) : found.named;
  const text = pathFrom(path.dirname(layout.moved(file)), target, specifier);
  if (index && target === found.named)
    return specifier.endsWith("/") ? { cause: "it names a folder whose index file moves" } : { text };
  return { text, bySetting: found.unbuilt };
}

/** A file that does not exist yet may be generated or written there. */
function unresolvedPath(layout: Layout, file: string, specifier: string, lookup: Lookup): Respelling | undefined {
  // SvelteKit makes these types for whichever folder imports them.
  if (lookup === "url" || specifier.startsWith("./$types")) return undefined;
  const target = layout.moved(path.resolve(path.dirname(file), specifier));
  const text = pathFrom(path.dirname(layout.moved(file)), target, specifier);
  return text === specifier || lookup === "disk"
    ? { text }
    : { text, cause: "a relative path to a file that does not exist now" };
}

function throughAlias(
  scene: MoveScene,
  file: string,
  specifier: string,
  lookup: Lookup,
  alias: Alias,
): Respelling | undefined {
  const { layout, aliases } = scene;
  const star = starOf(alias.key, specifier);
  if (star === undefined) return undefined;
  const found = layout.relocate(path.resolve(alias.target.replaceAll("*", () => star)), lookup);
  if (!found) return undefined;
  const { named, unbuilt } = found;
  if (!named) return { cause: NOT_BUILT };
  const folder = path.dirname(layout.moved(file));
  const available = aliases.afterwardsFrom(folder);
  const slashed = (one: string) => one.replaceAll(path.sep, "/");
  // The alias's own target is rewritten where it is set, so an alias of one file still holds.
  for (const other of [
    ...available.filter((one) => one === alias),
    ...available.filter((one) => isAlike(one, alias)),
  ]) {
    const target = other.target.includes("*") ? layout.moved(other.target) : other === alias ? named : undefined;
    const fresh = target && starOf(slashed(target), slashed(named));
    if (fresh === undefined) continue;
    return { text: other.key.replace("*", () => fresh), bySetting: unbuilt || target !== other.target };
  }
  const cause = "no alias or package subpath leads to the new place; including it makes the path relative";
  return { text: pathFrom(folder, named, "./"), cause };
}

/** A path from the web root is no module's name, and one package's subpath is no other's. */
function isAlike(one: Alias, other: Alias): boolean {
  const kindOf = ({ key }: Alias) => /^[/#*]/.exec(key)?.[0];
  return kindOf(one) === kindOf(other) && /^[/#*@~$]/.test(one.key) === /^[/#*@~$]/.test(other.key);
}

/** An alias or load path that HSP cannot read may stand for any folder above a moved file. */
function byEnding({ layout, carried }: MoveScene, specifier: string, lookup: Lookup): Respelling | undefined {
  const folders = new Set(carried.flatMap((file) => [...upwards(path.dirname(file), layout.checkout)]));
  const endings = [specifier, specifier.replace(/^[@~#$]\/?/, ""), specifier.replace(/^[^/]*\//, "")];
  for (const ending of new Set(endings)) {
    for (const folder of folders) {
      const named = path.resolve(folder, ending);
      const target = resolved(layout.before, named, lookup);
      const fresh = target && carried.includes(target) ? layout.relocate(named, lookup)?.named : undefined;
      if (!fresh || fresh === named) continue;
      const base = layout.moved(folder);
      const text = isInside(base, fresh) ? specifier.slice(0, -ending.length) + relativeTo(base, fresh) : undefined;
      return {
        text: text === specifier ? undefined : text,
        cause: "it may lead to a moved file, through an alias or load path that HSP cannot read",
      };
    }
  }
  return undefined;
}

/** The relative path to a target: the old one if that still leads there, and with `./` if the old one had a dot. */
export function pathFrom(folder: string, target: string, old: string): string {
  if (path.resolve(folder, old) === target) return old;
  const relative = relativeTo(folder, target) || ".";
  return RELATIVE.test(old) && !RELATIVE.test(relative) ? `./${relative}` : relative;
}
