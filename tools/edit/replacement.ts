import type { TextEdit } from "vscode-languageserver-protocol";
import type { Context, Source } from "../../core/api/index.ts";
import { afterComments } from "./comments.ts";
import { type Extent, editOf, indentAt } from "./spans.ts";

/** A line that belongs to the declaration below it: a decorator, a comment, or a return type. */
const PREAMBLE = /^(@|#|\/|\s?\*|\[|template\b|(?!import|from|end\b)\w[\w *&:<>]*$)/;

/** The comments, decorators and `export` of the declaration stay, unless the text brings its own. */
export function replacement(ctx: Context, source: Source, name: string, extent: Extent, whole: string): TextEdit {
  const { start, decorators, head, afterExport, own, value, declarator } = extent;
  const split = declarator ? 0 : startOfOwn(ctx, source.path, whole, name, indentAt(source, head));
  const text = whole.slice(split);
  const end = endOfReplaced(source, extent, text);
  const old = (from: number, to: number) => source.text.slice(from, to);
  const code = afterComments(ctx, source.path, text);
  if (declarator) {
    // The keywords or the type before the name are the whole statement's, and stay.
    const [keywords = ""] = /^(\w+\s+)*(?=[^\s=])/.exec(code) ?? [];
    return editOf(source, declarator, code.slice(keywords.length).replace(/;$/, ""));
  }
  const comments = text.slice(0, text.length - code.length);
  const isDecorated = /^(@|#?\[)/.test(code);
  if (decorators < head && !isDecorated)
    ctx.note(`The decorators of ${name} stay, since the text has none. A patch can remove them.`);
  const declaration = withoutDecorators(code);
  const firstWord = (part: string) => ctx.search.words(source.path).inText(part)[0];
  let keptTo = afterExport;
  if (firstWord(declaration) === firstWord(old(head, end))) keptTo = head;
  else if (value !== undefined && /^(async\b|function\b|\()/.test(declaration)) keptTo = value;
  else if (firstWord(declaration) === name && own > afterExport) keptTo = own;
  const parts = [
    whole.slice(0, split),
    comments || old(start, decorators),
    isDecorated ? code.slice(0, code.length - declaration.length) : old(decorators, head),
    old(head, keptTo),
    extent.isListItem ? declaration.replace(/,$/, "") : declaration,
    keptTo === value && source.text[end - 1] === ";" && !declaration.endsWith(";") ? ";" : "",
  ];
  return editOf(source, { start, end }, parts.join(""));
}

/** The comment and the documentation after a declaration stay too, unless the text ends in the like. */
function endOfReplaced({ text: old }: Source, { end, codeEnd, lineEnd, isListItem }: Extent, text: string): number {
  if (codeEnd !== undefined && /\n\s*["']|["']{3}$/.test(text) && /["']$/.test(text)) return end;
  const last = codeEnd ?? end;
  const [comment, opener] = /^[ \t]+([^\w\s]+)[^\r\n]*/.exec(old.slice(last, lineEnd ?? last)) ?? [];
  const hasOwn = comment && !isListItem && text.slice(text.lastIndexOf("\n") + 1).includes(` ${opener} `);
  return hasOwn ? last + comment.length : last;
}

/** The overload that the text starts like, or else the implementation. Nothing if the text has overloads of its own. */
export function replacedPart(
  source: Source,
  name: string,
  own: Extent,
  group: Extent[],
  text: string,
): Extent | undefined {
  if (group.length === 1) return own;
  const firstLine = (code: string) => code.split(/\r?\n/, 1)[0]?.trim();
  const opening = ({ head }: Extent) => source.text.slice(head, source.text.indexOf(name, head) + name.length);
  const declares = (line: string) =>
    group.some((one) => line.startsWith(`${indentAt(source, one.head)}${opening(one)}`)) && !line.includes(`${name}_`);
  const isUnbroken = group.every(
    (one, index) => !source.text.slice(group[index - 1]?.lineEnd ?? one.start, one.start).trim(),
  );
  if (isUnbroken && `${indentAt(source, own.head)}${text}`.split("\n").filter(declares).length > 1) return undefined;
  const alike = group.filter((one) => firstLine(source.text.slice(one.decorators, one.end)) === firstLine(text));
  return alike.find((one) => one.head === own.head) ?? alike[0] ?? group.find((one) => !one.isOverload) ?? own;
}

/** Where a text's declaration of the name starts, if the text declares other things first. Otherwise 0. */
function startOfOwn(ctx: Context, file: string, text: string, name: string, indent: string): number {
  const code = withoutDecorators(afterComments(ctx, file, text));
  const lines = code.split("\n");
  const outer = lines.map((line, index) => (index === 0 ? line : line.slice(indent.length)));
  const declares = (line: string) =>
    /^\w/.test(line) &&
    ctx.search
      .words(file)
      .inText(line.split(/[(=]/, 1)[0] ?? "")
      .includes(name);
  let first = Math.max(0, outer.findIndex(declares));
  while (first > 0 && PREAMBLE.test(outer[first - 1] ?? "")) first--;
  return first === 0 ? 0 : text.length - lines.slice(first).join("\n").trimStart().length;
}

/** Decorators' arguments may span lines, so this counts brackets. */
function withoutDecorators(code: string): string {
  const [opener] = /^(@[\w.]+|#(?=\[)|(?=\[))/.exec(code) ?? [];
  if (opener === undefined) return code;
  let [at, depth] = [opener.length, 0];
  for (; at < code.length && (depth > 0 || /[([]/.test(code[at] ?? "")); at++)
    depth += Number(/[([]/.test(code[at] ?? "")) - Number(/[)\]]/.test(code[at] ?? ""));
  return withoutDecorators(code.slice(at).trimStart());
}
