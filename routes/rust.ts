import { type Declared, defineRoute } from "../core/api/index.ts";
import { linkByName } from "./rust/by-name.ts";
import { variantOf } from "./rust/conditions.ts";
import { configure } from "./rust/environment.ts";
import { rustImports } from "./rust/imports.ts";
import { linkShadowedMacros } from "./rust/macro-scopes.ts";
import { move } from "./rust/move.ts";
import { namespacesOf, screen } from "./rust/screen.ts";
import { doubtStandIns, linkTwins } from "./rust/twins.ts";
import { linkUnboundCode, linkUsesInOtherBuilds } from "./rust/unbound-code.ts";
import { configuredFor } from "./rust/variants.ts";

export default defineRoute({
  variantOf,
  configure: (project, variant) =>
    variant ? configuredFor(JSON.parse(variant), configure(project)) : configure(project),
  screen,
  async link(account, ctx) {
    // New declarations bring another round, which knows their references.
    if (await linkTwins(account, ctx)) return;
    await linkUsesInOtherBuilds(account, ctx);
    await linkUnboundCode(account, ctx, await doubtStandIns(account, ctx));
    await linkShadowedMacros(account, ctx);
    await linkByName(account, ctx);
  },
  imports: rustImports,
  move,
  // Only rust-analyzer's own checks see this text, which finds wrong arguments and members but no unknown names.
  withInactiveCode({ text }) {
    const unconditional = text.replace(/#\[cfg\((?!test\)).*?\)\]/g, "");
    return unconditional === text ? [] : [unconditional];
  },
  sharesName(one, other, ctx) {
    const namespaces = ({ kind, path, line }: Declared) => namespacesOf(kind, ctx.source(path).line(line));
    return !namespaces(one).some((namespace) => namespaces(other).includes(namespace));
  },

  // rust-analyzer follows `{name}` in a format string only where it can expand the macro.
  isInterpolated: (before, after) => /(?<!\{)\{$/.test(before) && /^[}:]/.test(after),
});
