import path from "node:path";
import type { Lookup } from "./resolution.ts";
import type { MoveScene, PathFinding, PathText } from "./scene.ts";
import { follow } from "./specifiers.ts";

/** The grammar of CSS does not fit Sass, Less or Stylus, and these few forms are alike in all four. */
const TOKEN =
  /\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*|\burl\(\s*(?<url>"[^"\n]*"|'[^'\n]*'|[^)\s]+)|(?<rule>@(?:import|use|forward|require|reference|config|plugin)\s*(?:\([\w\s,]*\)\s*)?|\bload-css\(\s*|(?:\bcomposes\s*:|@value\s)[^;"']*\bfrom\s+)(?<list>(?:(?:"[^"\n]*"|'[^'\n]*')(?:\s*,\s*(?=["']))?)+)/dg;

/** The imports and URLs in a stylesheet that starts at an offset of its file. */
export function stylePaths(scene: MoveScene, file: string, sheet: string, offset: number): PathFinding[] {
  return [...sheet.matchAll(TOKEN)].flatMap(({ groups, indices }) => {
    const { url, rule, list = "" } = groups ?? {};
    const [start = 0, end = 0] = indices?.groups?.[url ? "url" : "list"] ?? [];
    if (url) {
      const quotes = /^["']/.test(url) ? 1 : 0;
      const written = { start: offset + start + quotes, text: url.slice(quotes, url.length - quotes) };
      const quoted = (text?: string) => (text && !quotes && /[\s()]/.test(text) ? `"${text}"` : text);
      return followInSheet(scene, file, written, "url").map((one) => ({ ...one, text: quoted(one.text) }));
    }
    return [...list.matchAll(/(["'])(.*?)\1/g)].flatMap(({ 2: text = "", index }) => {
      const found = followInSheet(scene, file, { start: offset + start + index + 1, text }, "style");
      const fresh = found.find(({ cause }) => !cause)?.text ?? text;
      // The members of a Sass module are reached through its file's name, unless it is given another.
      const keepsName =
        rule?.startsWith("@use") && namespaceOf(fresh) !== namespaceOf(text) && !/^\s+as\b/.test(sheet.slice(end));
      return keepsName
        ? [...found, { start: offset + end, end: offset + end, text: ` as ${namespaceOf(text)}` }]
        : found;
    });
  });
}

/** For webpack, a tilde marks what follows as a package or an alias. */
function followInSheet(scene: MoveScene, file: string, { start, text }: PathText, lookup: Lookup): PathFinding[] {
  const unmarked = /^~[@\w]/.test(text) ? follow(scene, file, { start: start + 1, text: text.slice(1) }, lookup) : [];
  return unmarked.some(({ cause }) => !cause) ? unmarked : follow(scene, file, { start, text }, lookup);
}

function namespaceOf(specifier: string): string {
  return path.posix.basename(specifier).replace(/^_|\..*/g, "");
}
