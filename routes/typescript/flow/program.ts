import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Node } from "web-tree-sitter";
import type { Context, Source } from "../../../core/api/index.ts";
import { isBundle, scriptAt } from "../links/facts.ts";
import type { Resolver } from "../links/resolver.ts";
import { LexicalScopes } from "../links/scopes.ts";
import { type FileSteps, stepsOf } from "./read.ts";
import { type FlowLookup, type ProgramFile, solve } from "./solve.ts";

/** The characters of script that one edit reads to follow objects. */
const MAX_TEXT = 1_000_000;
/** Kept for as long as a file's text is. A solution is kept with the steps of its first file. */
const STEPS = new WeakMap<Source, FileSteps | undefined>();
const SOLVED = new WeakMap<object, { files: ProgramFile[]; isWhole: boolean; lookupsOf(name: string): FlowLookup[] }>();

/**
 * The objects that each spelling of a member may be looked up in. A small workspace is read whole. In a larger one only
 * the files that are `spelling` the name are, and nothing is returned if even those are too many.
 */
export async function followObjects(
  name: string,
  spelling: [string, ...string[]],
  resolver: Resolver,
  ctx: Context,
): Promise<FlowLookup[]> {
  const listed = await ctx.files.list(ctx.files.checkout(path.dirname(spelling[0])));
  const code = listed.filter((file) => /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(file) && !/\.d\.[cm]?ts$/.test(file));
  const all = code.filter((file) => !isBundle(file, ctx) && !ctx.files.isLibrary(file));
  const chosen = [[...spelling, ...all], spelling].map((files) => [...new Set(files)]).find((files) => fit(files, ctx));
  if (!chosen) return [];
  const files: ProgramFile[] = [];
  for (const file of chosen.sort()) {
    const read = await stepsIn(file, ctx);
    const imports = new Map<string, string | undefined>();
    for (const step of read?.steps ?? [])
      if (step.is === "import" && step.specifier)
        imports.set(step.specifier, await resolver.resolve(step.specifier, file));
    if (read) files.push({ ...read, path: file, imports });
  }
  const followed = new Set(files.map((file) => file.path));
  // An import that cannot be resolved may be an alias for any file.
  const isWhole =
    all.every((file) => followed.has(file)) && files.every(({ imports }) => ![...imports.values()].includes(undefined));
  const [first] = files;
  if (!first) return [];
  const known = SOLVED.get(first.steps);
  const isSame = ({ steps, imports }: ProgramFile, index: number) =>
    steps === files[index]?.steps && isDeepStrictEqual(imports, files[index].imports);
  if (known?.isWhole === isWhole && known.files.length === files.length && known.files.every(isSame))
    return known.lookupsOf(name);
  const lookupsOf = solve(files, isWhole);
  SOLVED.set(first.steps, { files, isWhole, lookupsOf });
  return lookupsOf(name);
}

function fit(files: string[], ctx: Context): boolean {
  let size = 0;
  return files.every((file) => {
    size += ctx.files.readable(file)?.text.length ?? 0;
    return size <= MAX_TEXT;
  });
}

/** Nothing for a component, or for a script with a syntax error. */
async function stepsIn(file: string, ctx: Context): Promise<FileSteps | undefined> {
  const source = scriptAt(ctx, file);
  if (source && !STEPS.has(source))
    STEPS.set(source, await ctx.syntax.parse(file, (root) => readable(root, source.text)));
  return source && STEPS.get(source);
}

function readable(root: Node, text: string): FileSteps | undefined {
  try {
    return root.hasError ? undefined : stepsOf(new LexicalScopes(root, text));
  } catch (error) {
    // Generated code can nest deeper than the stack allows.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
