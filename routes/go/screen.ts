import path from "node:path";
import { type Account, type Context, isCode, type Ruling, type Spelling } from "../../core/api/index.ts";
import { textAround } from "../shared/file-facts.ts";
import { type GoDeclaration, goDeclarationAt, isExported, isMember } from "./declared.ts";

/** Settles what Go's syntax alone decides: code that cannot reach the symbol, strings, directives and assembly. */
export async function screen({ symbol, open, rule }: Account, ctx: Context): Promise<void> {
  if (open.length === 0 || !symbol.declaration) return;
  const own = await goDeclarationAt(ctx, symbol.declaration);
  const home = path.dirname(symbol.declaration.path);
  for (const spelling of open) {
    const [before, after] = textAround(ctx, spelling, symbol.name);
    const facts = { name: symbol.name, own, before, after, isHome: path.dirname(spelling.path) === home };
    const ruling = isCode(spelling) ? inCode(ctx, spelling, facts) : inText(spelling, facts);
    if (ruling) rule(spelling, ruling);
  }
}

interface Surroundings {
  name: string;
  own: GoDeclaration | undefined;
  before: string;
  after: string;
  /** It is in the folder of the symbol's package. */
  isHome: boolean;
}

function inCode(ctx: Context, spelling: Spelling, { name, own, before, isHome }: Surroundings): Ruling | undefined {
  if (!own || isHome) return undefined;
  if (!isExported(name)) return { is: "other" };
  // A selector may continue the line above, and an embedded type gives its name to a field.
  const isBare = /[^.\s]\s*$/.test(before) && !isMember(own) && own.kind !== "type";
  return isBare && !/^(import)?\s*\.\s+"/m.test(ctx.source(spelling.path).text) ? { is: "other" } : undefined;
}

function inText(
  { path: file, role }: Spelling,
  { name, own, before, after, isHome }: Surroundings,
): Ruling | undefined {
  const isTopLevel = own !== undefined && !isMember(own);
  if (!file.endsWith(".go")) {
    if (isTopLevel && isHome && /(^|[^\w])·$/.test(before)) return { is: "use" };
    return isTopLevel && before.endsWith("·") ? { is: "doubt", cause: "assembly may call it" } : { is: "other" };
  }
  if (role === "comment") {
    if (isTopLevel && isHome && /^\/\/(go:linkname|export)\s+$/.test(before)) return { is: "use" };
    if (/^\/\/go:linkname\s+\S+\s+\S*\.$/.test(before)) return { is: "doubt", cause: "a linker directive may name it" };
    const isArgument = isTopLevel && isHome && before.startsWith("//go:generate");
    return isArgument ? { is: "doubt", cause: "a generator is given its name" } : undefined;
  }
  // Reflection, templates and plugins reach exported names only.
  if (!own || !isExported(name)) return { is: "mention" };
  if (isTopLevel)
    return /\bLookup\(\s*"$/.test(before) || (own.kind === "type" && after.startsWith("."))
      ? undefined
      : { is: "mention" };
  if (/\{\{[^}]*\.$/.test(before)) return { is: "doubt", cause: "a template may use it" };
  if (/`[^`]*\b\w+:"$/.test(before)) return { is: "mention" };
  return /`[^`]*\w:"[^"]*[= ]$/.test(before) ? { is: "doubt", cause: "a struct tag may name it" } : undefined;
}
