import { type Account, type Context, isCode, samePlace } from "../../core/api/index.ts";
import { textAround } from "../shared/file-facts.ts";

/** Rules out the code that cannot be the symbol, going by the tokens beside it. */
export function screen({ symbol, open, rule }: Account, ctx: Context): void {
  const { name, kind, at } = symbol;
  const sigilAt = (before: string) => /[$']$/.exec(before)?.[0];
  const ownSigil = sigilAt(textAround(ctx, at, name)[0]);
  for (const spelling of open.filter((one) => isCode(one) && !samePlace(one, at))) {
    const [before, after] = textAround(ctx, spelling, name);
    if (sigilAt(before) !== ownSigil || cannotBe(kind, before, after)) rule(spelling, { is: "other" });
  }
}

export function cannotBe(kind: string, before: string, after: string): boolean {
  const isAfterDot = /(?<!\.)\.\s*$/.test(before);
  const isCalled = /^\s*(\(|::<)/.test(after);
  if (kind === "field")
    return isCalled || /(::|\bfn\s|\blet\s+(mut\s)?)\s*$/.test(before) || /^(!(?!=)|::)/.test(after);
  if (kind === "method") return isAfterDot ? !isCalled : /\blet\s+(mut\s+)?$/.test(before);
  if (kind === "variable" || kind === "parameter") return isAfterDot || /::\s*$/.test(before);
  // An outline may call a method a function, and nothing is known of a name that no server bound.
  return isAfterDot && !(isCalled && kind === "function") && !["name", "symbol"].includes(kind);
}

/** Types and modules, values, macros and fields each have names of their own. A struct with no named fields is a value too. */
export function namespacesOf(kind: string, line: string): string[] {
  if (line.includes("macro_rules!")) return ["macro"];
  if (kind === "field" || kind === "object") return [kind];
  if (kind === "struct") return line.includes("{") ? ["type"] : ["type", "value"];
  return ["module", "enum", "interface", "type"].includes(kind) ? ["type"] : ["value"];
}
