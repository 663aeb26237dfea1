import path from "node:path";
import { type Context, clip, groupBy, someOf, upwards } from "../../../core/api/index.ts";
import type { FileFinding } from "../findings.ts";
import { inFiles } from "../rows.ts";

/** Fewer errors than this are as quick to read as a line about them. */
const LEAST_COLLAPSED = 5;

/**
 * One line for each project in place of the errors that its missing dependencies cause: the imports, and in the same
 * files what follows from those. `all` also has the findings that are not shown.
 */
export async function collapseMissingDependencies(
  ctx: Context,
  shown: FileFinding[],
  all: FileFinding[],
): Promise<{ setUp: string[]; rest: FileFinding[] }> {
  const has = (key: "missingImports" | "followsMissingImports") => (finding: FileFinding) =>
    ctx.files.route(finding.path)?.[key]?.includes(String(finding.code));
  const candidates = shown.filter((finding) => has("missingImports")(finding) || has("followsMissingImports")(finding));
  if (candidates.length < LEAST_COLLAPSED) return { setUp: [], rest: shown };
  const imports = await Promise.all(
    all.filter(has("missingImports")).map(async (finding) => {
      const project = await ctx.files.project(finding.path);
      const name = /["'`]([^"'`]+)["'`]/.exec(finding.message)?.[1] ?? clip(finding.message, 40);
      return { finding, project, name, key: `${ctx.files.route(finding.path)?.id} ${project.nearest}` };
    }),
  );
  const collapsed = new Set<FileFinding>();
  const setUp = [...groupBy(imports, ({ key }) => key).values()].flatMap((group) => {
    const [{ project, finding: sample }] = group as [(typeof group)[number]];
    const standing = new Map(
      [...groupBy(group, ({ name }) => name).keys()].map((name) => [name, standingOf(ctx, name, sample.path, project)]),
    );
    const missing = group.filter(({ name }) => standing.get(name) !== "present");
    const names = [...new Set(missing.map(({ name }) => name))];
    // One module that many files cannot find, and that no manifest lists, is a broken move or a typing error.
    if (names.length < 3 && !names.some((name) => standing.get(name) === "listed")) return [];
    const files = new Set(missing.map(({ finding }) => finding.path));
    const places = new Set(missing.map(({ finding }) => placeOf(finding)));
    const own = shown.filter((finding) => places.has(placeOf(finding)));
    const following = shown.filter((finding) => files.has(finding.path) && has("followsMissingImports")(finding));
    if (own.length + following.length < LEAST_COLLAPSED) return [];
    for (const finding of [...own, ...following]) collapsed.add(finding);
    const what = following.length === 0 ? "are" : "follow from";
    const environment = project.environment ? ` (${project.environment})` : "";
    return `set-up: ${own.length + following.length} of these ${what} imports that cannot be found, in ${inFiles([...own, ...following])}: ${someOf(names, 10)}. Are the dependencies of ${ctx.display(project.nearest)} installed${environment}?`;
  });
  return { setUp, rest: shown.filter((finding) => !collapsed.has(finding)) };
}

function placeOf({ path: file, range: { start }, code }: FileFinding): string {
  return `${file} ${start.line} ${start.character} ${code}`;
}

/** `present` if the package is the project's own or is installed, so that only this path in it is wrong. */
function standingOf(ctx: Context, name: string, file: string, project: { nearest: string; boundary: string }) {
  const [top] = /^(@[\w.-]+\/)?[\p{L}\p{N}_-]+/u.exec(name) ?? [];
  if (!top) return "present";
  const { markers = [], libraries } = ctx.files.route(file) ?? {};
  const folders = [...upwards(project.nearest, project.boundary)];
  const homes = folders.flatMap((folder) =>
    ["", "src", ...(libraries?.folders ?? [])].map((inner) => path.join(folder, inner)),
  );
  if (homes.some((home) => ctx.files.isFolder(path.join(home, top)))) return "present";
  const manifests = folders.flatMap((folder) =>
    markers.flatMap((marker) => ctx.files.readable(path.join(folder, marker)) ?? []),
  );
  return manifests.some(({ text }) => text.split(/[^\p{L}\p{N}_@/-]+/u).includes(top)) ? "listed" : "unknown";
}
