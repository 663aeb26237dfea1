import { type Context, type Place, someOf } from "../../core/api/index.ts";

/** From this many unbound matches on, their files are checked for imports that cannot be found. */
const MANY = 10;
const MAX_CHECKED_FILES = 100;

/** Those of many unbound places that lie in files whose packages are not installed, and that one reason for them all. */
export async function explainedByMissingPackages<P extends Place>(ctx: Context, places: P[]) {
  const files = places.length < MANY ? [] : [...new Set(places.map(({ path }) => path))].slice(0, MAX_CHECKED_FILES);
  const reports = await ctx.diagnose(files, undefined, { linters: false });
  const missing = reports.flatMap(({ path, findings }) =>
    findings.flatMap(({ code, message }) => {
      const [, name] = /["'`]([^"'`.][^"'`]*)["'`]/.exec(message) ?? [];
      return name && ctx.files.route(path)?.missingImports?.includes(String(code)) ? { path, name } : [];
    }),
  );
  const affected = new Set(missing.map(({ path }) => path));
  const explained = places.filter(({ path }) => affected.has(path));
  const packages = someOf([...new Set(missing.map(({ name }) => name))].sort());
  const cause = `no server can bind them until these packages are installed: ${packages}`;
  return { places: explained.length >= MANY ? explained : [], reason: { cause, brief: true } };
}
