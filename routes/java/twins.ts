import path from "node:path";
import type { Account, Context } from "../../core/api/index.ts";
import { unitOf } from "./compilation-unit.ts";
import { SOURCE_FOLDERS } from "./environment.ts";

/** Source folders make one class path, on which only one of two classes with the same name is ever found. */
export async function doubtTwins({ symbol, uses, rule }: Account, ctx: Context): Promise<void> {
  const file = symbol.declaration?.path;
  if (!file || symbol.within || ctx.files.isLibrary(file)) return;
  const project = await ctx.files.project(file);
  if (project.environment !== SOURCE_FOLDERS) return;
  const ending = path.sep + path.basename(file);
  for (const other of (await project.files()).filter((one) => one !== file && one.endsWith(ending))) {
    if ((await unitOf(ctx, other)).packageName !== (await unitOf(ctx, file)).packageName) continue;
    const cause = `it may mean ${ctx.display(other)}, which jdtls cannot tell apart without a build`;
    for (const use of uses) if (use.path !== file) rule(use, { is: "doubt", cause });
    return;
  }
}
