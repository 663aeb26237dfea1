import path from "node:path";
import { type Context, caveatOf, someOf } from "../../../core/api/index.ts";
import { reportSkipped } from "../selection.ts";
import { allDependents, cutOffFrom } from "./dependents.ts";
import { inInactiveCode } from "./inactive-code.ts";
import { type CheckedFile, checkFiles, introducedIn } from "./introduced.ts";

const FIRST_BATCH = 50;

/** All that the files have now, and what of that is new since a revision. With no files: the changed ones and their dependents. */
export async function newSince(
  ctx: Context,
  revision: string,
  named: string[] | undefined,
  least: number,
): Promise<{ reports: CheckedFile[]; fresh: Pick<CheckedFile, "path" | "findings">[] }> {
  if (revision.includes(".."))
    throw ctx.error(`Only the files on disk can be checked, so since takes one revision, not ${revision}.`, "usage");
  const { routes } = await ctx.registry();
  const markers = new Set(routes.flatMap((route) => route.markers ?? []));
  const isCode = (file: string) => {
    const route = ctx.files.route(file);
    return route !== undefined && ctx.search.covers(route);
  };
  const isSettings = (file: string) => markers.has(path.basename(file));
  const isWanted = (file: string) => named?.includes(file) || isCode(file);
  const all = await ctx.impact.changes(
    (file) => (isWanted(file) || isSettings(file)) && !ctx.files.isLibrary(file),
    revision,
  );
  const changes = all.filter(
    ({ path: file, before, after }) =>
      isWanted(file) && before !== after && (after === undefined || !ctx.search.isBuildOutput(file)),
  );
  const settings = all.flatMap((change) => (isWanted(change.path) ? [] : ctx.display(change.path)));
  if (settings.length > 0)
    ctx.note(`${someOf(settings, 3)} changed too. Errors that follow from settings count as old; file_path lists all.`);

  const { files: dependents, skipped } = named ? { files: [], skipped: [] } : await allDependents(ctx, changes);
  const because = (message: string) => (file: string) => ({ path: file, cause: caveatOf({ message }) });
  reportSkipped(ctx, skipped.map(because("only the nearest dependents are; name a folder, with since")), "not checked");
  const present = changes.flatMap((change) => (change.after === undefined ? [] : change.path));
  const comparison = { changes, least };
  const left = [...(named ?? [...present, ...dependents])];
  const reports: CheckedFile[] = [];
  const introduced: CheckedFile[] = [];
  // A call may run out of time, and by then the likeliest files must have been compared too.
  for (let size = present.length + FIRST_BATCH; left.length > 0; size *= 4) {
    const batch = await checkFiles(ctx, comparison, left.splice(0, size));
    reports.push(...batch);
    introduced.push(...(await introducedIn(ctx, comparison, batch)));
  }
  const checked = reports.filter((report) => !report.failure);
  const guessed = introduced.flatMap((file) => (file.isGuessed || file.isUndecided ? file.path : []));
  const why = "their earlier state could not be checked in full, so new errors may count as old, or old ones as new";
  reportSkipped(ctx, guessed.map(because(why)), "not fully compared");
  const cutOff = await cutOffFrom(ctx, changes, checked, introduced);
  const unseen = "the server cannot find the changed code that they import; install or build the workspace's packages";
  reportSkipped(ctx, cutOff.map(because(unseen)), "not fully checked");
  const inactive = await inInactiveCode(ctx, { changes, least: 1 }, checked);
  const fresh = checked.map(({ path: file }) => ({
    path: file,
    findings: [...(introduced.find((one) => one.path === file)?.findings ?? []), ...(inactive.get(file) ?? [])],
  }));
  return { reports, fresh };
}
