import { hash } from "node:crypto";
import type { Finding } from "../api/impact.ts";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { Source } from "../model/source.ts";
import { enclosing, qualifiedName } from "../model/symbols.ts";
import { type Anchor, handleText } from "../session/handles.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { outlineIfAny } from "./outline.ts";
import { hitsIn, nameAt } from "./text-matches.ts";

/** Gives a row its handle. */
export function symbolHandle(call: ToolCall, place: Place, labels: Pick<Anchor, "declares" | "inside"> = {}): string {
  const number = call.agent.handles.add("symbols", Object.assign({}, anchorAt(call, place), labels));
  call.rows.push(number);
  return handleText("symbols", number);
}

export function diagnosticHandle(call: ToolCall, file: string, { server, ...diagnostic }: Finding): string {
  const number = call.agent.handles.add("diagnostics", {
    ...anchorAt(call, { path: file, ...diagnostic.range.start }),
    diagnostic,
    server,
  });
  call.rows.push(-1 - number);
  return handleText("diagnostics", number);
}

/** Where the anchor's row is now. It is never guessed: a row that is gone, or cannot be told from another, fails. */
export async function follow(call: ToolCall, anchor: Anchor, handle: string): Promise<Place> {
  const { path, name, declares, inside } = anchor;
  const gone = (why: string) =>
    new HspError(
      `${handle} was ${name || "a place"} at ${call.display(path)}:L${anchor.line + 1}, but ${why}. Look the symbol up again by name.`,
    );
  if (anchor.origin) call.workspace.origins.set(path, anchor.origin);
  const source = call.readable(path);
  if (!source) throw gone("that file is gone or cannot be read");
  if (fileHash(call, source) === anchor.file) return { path, line: anchor.line, character: anchor.character };

  const outline = await outlineIfAny(call, path);
  const sameLine = (place: Place) => lineHash(source, place.line) === anchor.text;
  const declarations = declares === undefined ? [] : outline.filter((declared) => qualifiedName(declared) === declares);
  let candidates: Place[] = declarations.length > 1 ? declarations.filter(sameLine) : declarations;
  if (declares === undefined) {
    const lines = Array.from({ length: source.lineCount }, (_, line) => line).filter(
      (line) => lineHash(source, line) === anchor.text,
    );
    const onLine = (line: number) =>
      (name && hitsIn(call, path, name).filter((hit) => hit.line === line)[anchor.nth]) || {
        path,
        line,
        character: anchor.character,
      };
    const scopeOf = (place: Place) => qualifiedName(enclosing(outline, place) ?? { scope: [], name: "" });
    const sharesNeighbour = (place: Place) =>
      neighbours(source, place.line).some((text, side) => text === anchor.neighbours[side]);
    candidates = lines
      .map(onLine)
      .filter((place) => (inside === undefined ? sharesNeighbour(place) : scopeOf(place) === inside));
  }
  if (candidates.length > 1)
    candidates = candidates.filter((place) => String(neighbours(source, place.line)) === String(anchor.neighbours));
  const [place] = candidates;
  if (!place || candidates.length > 1) throw gone("it has since been changed or removed");
  return { path, line: place.line, character: place.character };
}

function anchorAt(call: ToolCall, { path, line, character }: Place): Anchor {
  const source = call.readable(path);
  const origin = call.workspace.origins.get(path);
  if (!source) return { path, line, character, name: "", file: "", text: "", neighbours: ["", ""], nth: 0, origin };
  return remember(call.derived<Anchor>(path), `anchor ${line}:${character}`, () => {
    const name = nameAt(call, { path, line, character }) ?? "";
    const isFirst = source.line(line).indexOf(name) === character;
    const words = isFirst ? [] : call.wordsOf(path).onLine(source, line);
    const nth = words.filter((word) => word.name === name && word.character + name.length < character).length;
    return {
      path,
      line,
      character,
      name,
      file: fileHash(call, source),
      text: lineHash(source, line),
      neighbours: neighbours(source, line),
      nth,
      origin,
    };
  });
}

function neighbours(source: Source, line: number): [string, string] {
  const nearestText = (step: number) => {
    let other = line + step;
    while (other >= 0 && other < source.lineCount && !source.line(other).trim()) other += step;
    return other < 0 ? "" : lineHash(source, other);
  };
  return [nearestText(-1), nearestText(1)];
}

function fileHash(call: ToolCall, source: Source): string {
  return remember(call.derived<string>(source.path), "hash", () => digest(source.text));
}

function lineHash(source: Source, line: number): string {
  return digest(source.line(line).trim());
}

function digest(text: string): string {
  return hash("sha1", text, "base64").slice(0, 12);
}
