import { someOf } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** From this many unbound matches on, their files are checked for imports that cannot be found. */
const MANY = 10;
const MAX_CHECKED_FILES = 100;

/** Those of many unbound places that lie in files whose packages are not installed, and that one reason for them all. */
export async function explainedByMissingPackages<P extends Place>(call: ToolCall, places: P[]) {
  const files = places.length < MANY ? [] : [...new Set(places.map(({ path }) => path))].slice(0, MAX_CHECKED_FILES);
  // What a check of these files has to say about itself takes nothing from the references.
  const reports = await call.later().context.diagnose(files, undefined, { linters: false });
  const missing = reports.flatMap(({ path, findings }) =>
    findings.flatMap(({ code, message }) => {
      const [, name] = /["'`]([^"'`.][^"'`]*)["'`]/.exec(message) ?? [];
      return name && call.router.routeOf(path)?.missingImports?.includes(String(code)) ? { path, name } : [];
    }),
  );
  const affected = new Set(missing.map(({ path }) => path));
  const explained = places.filter(({ path }) => affected.has(path));
  const packages = someOf([...new Set(missing.map(({ name }) => name))].sort());
  const cause = `no server can bind them until these packages are installed: ${packages}`;
  return { places: explained.length >= MANY ? explained : [], reason: { cause, brief: true } };
}
