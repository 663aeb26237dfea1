import type { Manifest } from "../api/manifest.ts";
import type { Role } from "../api/symbols.ts";
import { remember } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** A word's role in a file with no grammar, going by its route's `tokens`. */
export function roleByTokens(call: ToolCall, place: Place): Role {
  const tokens = call.router.routeOf(place.path)?.tokens;
  if (!tokens) return "name";
  const source = call.source(place.path);
  const found = remember(call.derived<RegExpExecArray[]>(place.path), JSON.stringify(tokens), () => [
    ...source.text.matchAll(patternOf(tokens)),
  ]);
  const offset = source.offsetAt(place);
  const { comment, string, statement } =
    found.find(({ index, 0: text }) => index <= offset && offset < index + text.length)?.groups ?? {};
  if (string) return tokens.interpolation !== undefined && string.includes(tokens.interpolation) ? "name" : "string";
  return comment ? "comment" : statement ? "import" : "name";
}

function patternOf({ comments = [], quotes = [], imports = "(?!)" }: NonNullable<Manifest["tokens"]>): RegExp {
  const literal = (text: string) => text.replace(/[^\w ]/g, "\\$&");
  const anyOf = (patterns: string[]) => [...patterns, "(?!)"].join("|");
  const comment = comments.map(literal).map((one) => (one.includes(" ") ? one.replace(" ", "[^]*?") : `${one}.*`));
  const string = quotes.map(literal).map((quote) => `${quote}(?:\\\\.|[^\\\\\\n])*?${quote}`);
  return new RegExp(`(?<comment>${anyOf(comment)})|(?<string>${anyOf(string)})|(?<statement>${imports})`, "g");
}
