import type { Hover, Range } from "vscode-languageserver-protocol";
import { type CodeSymbol, type Context, clip, defineTool, isKind, type Place, samePlace } from "../core/api/index.ts";
import { implicitUses } from "./shared/implicit.ts";
import { inFiles, paged } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "One symbol's kind, signature, docs, definition and reference count; with source, its body. Example: target=Cart.total",
  when: "a symbol's type, docs or body without opening its file, in libraries too",
  effect: "read",
  needs: ["textDocument/hover", "textDocument/definition"],
  input: { type: "object", properties: { ...TARGET, source: { type: "boolean" } } },
  async run({ source, ...target }, ctx) {
    ctx.headline("textDocument/hover");
    const symbol = await ctx.symbol(target);
    const [hover, references] = await Promise.all([
      ctx.ask<Hover | null>("textDocument/hover", ctx.at(symbol.at)).catch(unsupported),
      ctx.references(symbol).catch(unsupported),
    ]);
    const unlisted = implicitUses(symbol, ctx);
    if (unlisted) ctx.note(`${unlisted}.`);
    const { signature, docs } = readHover(hover?.value?.contents ?? "");
    const unresolved = references?.unresolved.length
      ? `; unresolved ${references.unresolved.length}, listed by lsp_refs`
      : "";
    return [
      `${ctx.handleOf(symbol)} ${ctx.rows.describe(symbol)} — ${references ? `refs ${references.places.length} in ${inFiles(references.places)}${unresolved}` : "refs unsupported"}`,
      `signature: ${clip(signature || ctx.excerpt(symbol.declaration ?? symbol.at), 1200)}`,
      ...(symbol.scope.length > 0 ? [`scope: ${symbol.scope.join("::")}`] : []),
      ...(docs ? [`docs: ${clip(docs, 1500)}`] : []),
      ...(source ? body(ctx, symbol, references?.places ?? []) : []),
    ].join("\n");
  },
});

function unsupported(error: unknown): undefined {
  if (isKind(error, "unsupported")) return undefined;
  throw error;
}

/** Servers lead with the signature in one or more code blocks, and follow with prose. */
function readHover(contents: Hover["contents"]): { signature: string; docs: string } {
  const text = [contents]
    .flat()
    .map((part) =>
      typeof part === "string" ? part : "language" in part ? `\`\`\`\n${part.value}\n\`\`\`` : part.value,
    )
    .join("\n\n");
  const tidy = text
    .replace(/\r/g, "")
    .replace(/^(---+|#{3} .*)$/gm, "")
    .replace(/&nbsp;/g, " ")
    .replace(/\\([_*`#<>[\]().!-])/g, "$1")
    .replace(/[ \t]+$/gm, "")
    .trim();
  const leading =
    /^(?:```.*\n[\s\S]*?\n```\s*)+/.exec(tidy)?.[0] ??
    /```.*\n[\s\S]*?\n```$/.exec(tidy)?.[0] ??
    /^``[^`].*?``/.exec(tidy)?.[0] ??
    "";
  const blocks = [...leading.matchAll(/```.*\n([\s\S]*?)\n```|``(.*?)``/g)].map((match) =>
    (match[1] ?? match[2] ?? "").trim(),
  );
  return {
    signature: blocks.join("\n"),
    docs: tidy
      .replace(/^Source: \*.*\*$/m, "")
      .replace(leading, "")
      .replace(/\n{2,}/g, "\n")
      .trim(),
  };
}

/** A getter and its setter, or overloads, are one symbol with several bodies. */
function body(ctx: Context, { declaration, declared }: CodeSymbol, references: Place[]): string[] {
  const text = declaration && ctx.files.readable(declaration.path);
  if (!declaration || !text) return ["source: not available"];
  const parts = (declared?.parent?.children ?? []).filter(
    (other) =>
      other === declared || (other.name === declared?.name && references.some((place) => samePlace(place, other))),
  );
  const ranges =
    parts.length > 0 ? parts.map(({ range }) => range) : [declared?.range ?? { start: declaration, end: declaration }];
  const lines = [...new Set(ranges.flatMap(linesOf))];
  const last = lines.at(-1) ?? declaration.line;
  const rows = paged(lines, { limit: lines.length, noun: "lines" }, (line) => [
    `L${line + 1} ${clip(text.line(line), 400)}`.trimEnd(),
  ]);
  return [
    `source: ${ctx.display(declaration.path)}`,
    ...rows.map((row) => row.replace(/ask for less at a time\.$/, `read the file up to L${last + 1} for them.`)),
  ];
}

function linesOf({ start, end }: Range): number[] {
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return Array.from({ length: last - start.line + 1 }, (_, index) => start.line + index);
}
