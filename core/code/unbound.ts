import type { Reason } from "../api/references.ts";
import { someOf } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** From this many unbound matches on, their files are checked for imports that cannot be found. */
const MANY = 10;
const MAX_CHECKED_FILES = 100;

/** The reason for each place that no server bound. Packages that are not installed explain many at once. */
export async function whyUnbound<P extends Place>(call: ToolCall, places: P[]): Promise<[P, Reason][]> {
  const files = places.length < MANY ? [] : [...new Set(places.map(({ path }) => path))].slice(0, MAX_CHECKED_FILES);
  // What a check of these files has to say about itself takes nothing from the references.
  const reports = await call.later().context.diagnose(files);
  const missing = reports.flatMap(({ path, findings }) =>
    findings.flatMap(({ code, message }) => {
      const [, name] = /["'`]([^"'`.][^"'`]*)["'`]/.exec(message) ?? [];
      return name && call.router.routeOf(path)?.missingImports?.includes(String(code)) ? { path, name } : [];
    }),
  );
  const affected = new Set(missing.map(({ path }) => path));
  const brief = places.filter(({ path }) => affected.has(path)).length >= MANY;
  const packages = someOf([...new Set(missing.map(({ name }) => name))].sort());
  const cause = `no server can bind them until these packages are installed: ${packages}`;
  return places.map((place) => [
    place,
    brief && affected.has(place.path) ? { cause, brief } : { cause: "no server bound it" },
  ]);
}
