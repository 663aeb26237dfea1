import path from "node:path";
import type { TextEdit } from "vscode-languageserver-protocol";
import {
  afterMoves,
  type Context,
  contains,
  type Doubt,
  isInside,
  type MoveRequest,
  type Rewrite,
  relativeTo,
  remember,
  uniqueBy,
} from "../../core/api/index.ts";
import { unitOf } from "./compilation-unit.ts";
import { type Destination, importEdits, type PackageLayout, qualified } from "./imports.ts";
import { lostAccess } from "./package-access.ts";
import { rootOf, sourceRoots } from "./source-roots.ts";

const IDENTIFIER = /^[\p{L}_$][\p{L}\d_$]*$/u;
const SOURCE_SET = /^(.*[\\/]src[\\/][^\\/]+[\\/]java)(?=[\\/]|$)/;

/**
 * A file's folder is its package, and its name is its public type's. jdtls works out each move as if it were the only
 * one, and none that changes both, so the imports are rewritten here.
 */
export async function move(request: MoveRequest, ctx: Context): Promise<Rewrite> {
  const { moves } = request;
  const moved = request.files.filter((file) => afterMoves(moves, file) !== file);
  const [near] = moved;
  if (!near) return { edits: new Map() };
  const inRoute = (route: unknown) => route === ctx.files.route(near);
  const all = (await ctx.files.list(ctx.files.checkout(path.dirname(near)))).filter((file) => file.endsWith(".java"));
  const roots = sourceRoots(all);
  const layout: PackageLayout = { packageOf: new Map(), types: new Map(), emptied: new Map(), typesIn: async () => [] };
  const renames = new Map<string, TextEdit[]>();
  const doubts: Doubt[] = [];
  for (const file of moved) {
    const { packageName, types } = await unitOf(ctx, file);
    const to = packageAfter(ctx, request, file, packageName, roots);
    layout.packageOf.set(file, to);
    const [stem, newStem] = [file, afterMoves(moves, file)].map((one) => path.parse(one).name) as [string, string];
    for (const { name } of types) {
      const destination: Destination = { packageName: to, name: name === stem ? newStem : name };
      if (to !== packageName || destination.name !== name) layout.types.set(qualified(packageName, name), destination);
    }
    if (stem !== newStem) doubts.push(...(await renameType(ctx, file, stem, newStem, renames)));
  }

  const packages = new Map<string, Promise<string[]>>();
  const filesIn = (name: string) => remember(packages, name, () => filesOfPackage(ctx, all, roots, name));
  layout.typesIn = async (name) => {
    const units = await Promise.all((await filesIn(name)).map((file) => unitOf(ctx, file)));
    return units.flatMap(({ types }) => types.map((type) => type.name));
  };
  const left = new Set(await Promise.all(moved.map(async (file) => (await unitOf(ctx, file)).packageName)));
  for (const name of left) {
    const after = new Set((await filesIn(name)).map((file) => layout.packageOf.get(file) ?? name));
    if (after.size > 1)
      doubts.push(...(await lostAccess(ctx, await filesIn(name), (file) => layout.packageOf.get(file) ?? name)));
    if (!after.has(name) && ![...layout.packageOf.values()].includes(name)) layout.emptied.set(name, [...after]);
  }

  const words = [...layout.types.keys(), ...layout.emptied.keys()].flatMap((name) => name.split(".").at(-1) || []);
  const users = await ctx.search.files([...new Set(words)], { near, inRoute });
  const edits = new Map<string, TextEdit[]>();
  for (const file of new Set([...moved, ...users.flatMap((one) => (one.ignored ? [] : one.path))])) {
    const own = await importEdits(ctx, file, layout);
    const isReplaced = ({ range }: TextEdit) =>
      own.some((edit) => contains(edit.range, range.start) && contains(edit.range, range.end));
    edits.set(file, [...own, ...(renames.get(file) ?? []).filter((edit) => !isReplaced(edit))]);
  }
  const spellings = [
    ...[...layout.types].map(([from, { packageName, name }]) => ({ from, to: qualified(packageName, name) })),
    ...layout.emptied.keys(),
  ];
  return {
    edits,
    doubts,
    spellings: spellings.filter((one) => (typeof one === "string" ? one : one.from).includes(".")),
  };
}

function packageAfter(ctx: Context, { moves }: MoveRequest, file: string, name: string, roots: string[]): string {
  const [from, to] = [path.dirname(file), path.dirname(afterMoves(moves, file))];
  const own = rootOf(from, name);
  // A file that is not in its package's folder can lie anywhere.
  if (own === undefined || from === to) return name;
  const known = [own, ...roots].map((root) => afterMoves(moves, root)).concat(SOURCE_SET.exec(to)?.[1] ?? []);
  const [root] = known.filter((one) => isInside(one, to)).sort((a, b) => b.length - a.length);
  if (root === undefined && rootOf(to, name) !== undefined) return name;
  const parts = root === to ? [] : relativeTo(root ?? own, to).split("/");
  if (parts.every((part) => IDENTIFIER.test(part))) return parts.join(".");
  throw ctx.error(
    `${ctx.display(to)} cannot be a Java package. Choose a folder below ${ctx.display(root ?? own)} whose names are identifiers.`,
  );
}

async function filesOfPackage(ctx: Context, all: string[], roots: string[], name: string): Promise<string[]> {
  const isInPlace = (folder: string) => (name ? rootOf(folder, name) !== undefined : roots.includes(folder));
  const files = all.filter((file) => isInPlace(path.dirname(file)) && ctx.files.readable(file));
  const units = await Promise.all(files.map((file) => unitOf(ctx, file)));
  return files.filter((_, index) => units[index]?.packageName === name);
}

/** Adds the edits that rename the type that a file is named after, and returns the doubts. */
async function renameType(ctx: Context, file: string, name: string, newName: string, edits: Map<string, TextEdit[]>) {
  const type = (await unitOf(ctx, file)).types.find((one) => one.name === name);
  if (!type) return [];
  if (!IDENTIFIER.test(newName))
    throw ctx.error(`The type ${name} is named after its file, and ${newName} is no identifier. Choose another name.`);
  const symbol = await ctx.symbolAt({ path: file, ...type.range.start });
  const { places, unresolved } = await ctx.references(symbol, { forEdit: true, newName });
  if (ctx.isSyntactic()) throw ctx.error(`Renaming ${name} along with its file needs jdtls. See \`hsp doctor\`.`);
  const editAt = ({ line, character }: { line: number; character: number }) => ({
    range: { start: { line, character }, end: { line, character: character + name.length } },
    newText: newName,
  });
  const own = [type.range, ...type.constructors].map(({ start }) => ({ path: file, ...start }));
  const files = [...new Set(places.map((place) => place.path))].filter((one) => !ctx.files.isLibrary(one));
  // A reference's range may begin at its qualifier.
  const used = ctx.servers.places(places);
  const uses = files.flatMap((one) => ctx.search.inFile(one, name)).filter((place) => used.covers(place));
  for (const place of uniqueBy([...own, ...uses], ({ path: one, line, character }) => `${one}:${line}:${character}`))
    remember(edits, place.path, () => []).push(editAt(place));
  return unresolved.map((place): Doubt => ({ ...place, edit: editAt(place) }));
}
