import { defineRoute, isCode } from "../core/api/index.ts";
import { linkByName, MARKUP, screenMarkup } from "./csharp/by-name.ts";
import { keepInferredNames } from "./csharp/inferred-names.ts";
import { move } from "./csharp/move.ts";
import { linkConditionalCode, withBranchesOn } from "./shared/conditional-code.ts";

const KEYWORDS = `abstract as base bool break byte case catch char checked class const continue decimal default delegate
  do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface
  internal is lock long namespace new null object operator out override params private protected public readonly ref
  return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked
  unsafe ushort using virtual void volatile while`.split(/\s+/);

export default defineRoute({
  refusesName: (newName) => (KEYWORDS.includes(newName) ? "is a keyword" : undefined),
  linkedFiles: MARKUP,
  screen: screenMarkup,
  async link(account, ctx) {
    const unbound = account.open.filter((one) => isCode(one) && !one.ignored && one.definitions.length === 0);
    await linkConditionalCode(account, ctx, unbound, ["true", "false"]);
    if (!account.forEdit) return;
    await keepInferredNames(account, ctx);
    await linkByName(account, ctx);
  },
  move,
  withInactiveCode: (source, lines) => withBranchesOn(source, lines, ["true", "false"]),
});
