import type { Node } from "web-tree-sitter";
import type { Context } from "../../core/api/index.ts";
import type { Region } from "./markup.ts";
import { regionsOf } from "./markup.ts";

/** Lends the syntax tree of a component's scripts, at the offsets that they have in the file. */
export function parseScripts<T>(ctx: Context, file: string, read: (root: Node) => T): Promise<T> {
  const source = ctx.source(file);
  const scripts = regionsOf(source).filter(({ kind }) => kind === "script");
  const hasJsx = scripts.some(({ element }) => /^[jt]sx$/.test(element?.attributes.get("lang") ?? ""));
  const text = scripts.reduce((kept, { start, text: code }) => `${kept.padEnd(start)}${code}\n;`, "");
  return ctx.syntax.parse(`${file}.${hasJsx ? "tsx" : "ts"}`, read, text);
}

/** The same for one expression in its markup. The keyword of a Svelte block is left out. */
export function parseExpression<T>(ctx: Context, file: string, region: Region, read: (root: Node) => T): Promise<T> {
  const code = region.text.replace(/^\s*([#:@/][a-z]+( if\b)?|\.\.\.)/, (keyword) => " ".repeat(keyword.length));
  const text = `${"(".padStart(region.start)}${code}\n)`;
  return ctx.syntax.parse(`${file}.${file.endsWith(".astro") ? "tsx" : "ts"}`, read, text);
}
