import {
  type Context,
  declaredNames,
  groupBy,
  type ImportEdge,
  type ImportReader,
  type Route,
  remember,
} from "../../core/api/index.ts";
import { lineOfWord, wordsIn } from "../shared/spelled-names.ts";

/** A file may depend on each one whose module it spells, or a name that the route's `declares` finds in it. */
export function importsByName({ files }: { files: string[] }, ctx: Context): ImportReader {
  const indexes = new Map<Route, Map<string, { name: string; to: string }[]>>();
  const namesFor = (route: Route) =>
    files.flatMap((to) => {
      const other = ctx.files.route(to);
      if (!other || !ctx.files.areRelated(route, other)) return [];
      const declared = declaredNames(ctx.files.readable(to), other.conventions?.declares).keys();
      const own = ctx.impact.moduleNames(to).flatMap((name) => route.words.inText(name).at(-1) ?? []);
      return [...new Set([...own, ...declared])].map((name) => ({ name, to }));
    });
  return (source) => {
    const route = ctx.files.route(source.path);
    const byName = route && remember(indexes, route, () => groupBy(namesFor(route), ({ name }) => name));
    return [...wordsIn(ctx, source)]
      .flatMap((word) => byName?.get(word) ?? [])
      .map(({ name, to }): ImportEdge => {
        const line = lineOfWord(ctx, source, name);
        return { from: source.path, to, line, kind: "guess", names: [{ name, local: name }] };
      });
  };
}
