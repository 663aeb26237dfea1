import type { Node } from "web-tree-sitter";
import type { Context } from "../../core/api/index.ts";
import { type Region, regionsOf } from "./markup.ts";

/** Lends the syntax tree of a component's scripts, at the offsets that they have in the file. */
export function parseScripts<T>(ctx: Context, file: string, read: (root: Node) => T): Promise<T> {
  const source = ctx.source(file);
  const scripts = regionsOf(source).filter(({ kind }) => kind === "script");
  const hasJsx = scripts.some(({ element }) => /^[jt]sx$/.test(element?.attributes.get("lang") ?? ""));
  const text = scripts.reduce((kept, { start, text: code }) => `${kept.padEnd(start)}${code}\n;`, "");
  return ctx.syntax.parse(`${file}.${hasJsx ? "tsx" : "ts"}`, read, text);
}

/** The same for one expression in its markup. */
export function parseExpression<T>(ctx: Context, file: string, region: Region, read: (root: Node) => T): Promise<T> {
  const text = `${"(".padStart(region.start)}${asScript(region)}\n)`;
  return ctx.syntax.parse(`${file}.${file.endsWith(".astro") ? "tsx" : "ts"}`, read, text);
}

/** The words of the template language give way to JavaScript of the same length. What they declare reads as a value. */
function asScript({ text, attribute }: Region): string {
  if (attribute === "v-for") return text.replace(/(?<=\s)of(?=\s)/, "in");
  const separator = /^\s*#each\b/.test(text)
    ? /\bas\b(?![\s\S]*\bas\b)/
    : /(?<=^\s*#await\b[\s\S]*\s)(then|catch)(?=\s)/;
  return text
    .replace(separator, (word) => ",".padEnd(word.length))
    .replace(/^\s*([#:@/][a-z]+( if\b)?|\.\.\.)/, (keyword) => " ".repeat(keyword.length));
}
