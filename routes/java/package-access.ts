import { type Context, type Doubt, isCode, samePlace } from "../../core/api/index.ts";
import { unitOf } from "./compilation-unit.ts";

/** For a package whose files part ways: the uses of names that only their own package can see. */
export async function lostAccess(
  ctx: Context,
  files: string[],
  packageAfter: (file: string) => string,
): Promise<Doubt[]> {
  const doubts: Doubt[] = [];
  for (const file of files) {
    const others = files.filter((other) => packageAfter(other) !== packageAfter(file));
    const { hidden, types } = await unitOf(ctx, file);
    const extendsIt = (other: string) =>
      [...ctx.source(other).text.matchAll(/\bextends\s+([\p{L}\d_$]+)/gu)].some(([, base]) =>
        types.some(({ name }) => name === base),
      );
    const spellings = hidden.flatMap(({ name, start, isProtected }) =>
      others
        .filter((other) => !(isProtected && extendsIt(other)))
        .flatMap((other) => ctx.search.inFile(other, name))
        .map((place) => ({ ...place, name, declaration: { path: file, ...start } })),
    );
    const uses = (await ctx.syntax.withRoles(spellings)).filter(isCode);
    for (const [index, answer] of (await ctx.definitions(uses)).entries()) {
      const use = uses[index];
      if (!use || answer.state !== "answered" || !answer.value.some((one) => samePlace(one, use.declaration))) continue;
      const cause = `${use.name} (${ctx.where(use.declaration)}) is not public, and would be in another package`;
      doubts.push({ path: use.path, line: use.line, character: use.character, cause });
    }
  }
  return doubts;
}
