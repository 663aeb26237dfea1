import type { Node } from "web-tree-sitter";
import type { Place } from "../../../core/api/index.ts";
import { bindingsIn } from "../reading/bindings.ts";
import { definitionNamed } from "../reading/nodes.ts";
import { type Found, gather, isNotebook, isOutside } from "../reading/program.ts";
import { isSuppliedByPytest } from "./pytest.ts";
import { doubt, type MaybeRuling, MENTION, OTHER, type Subject, USE } from "./subject.ts";

/** The dotted path that a text ends with, up to the dot or colon before a name. */
export const PATH_BEFORE = /(?<![\p{L}\p{N}_./-])[\p{L}_][\p{L}\p{N}_]*(?:[.:][\p{L}_][\p{L}\p{N}_]*)*(?=[.:]$)/u;

/** Whether `path` and then the symbol's name, as in `shop.cart:total`, lead to the symbol. Unknown outside the workspace. */
export async function leadsToSymbol(subject: Subject, path: string, from: Node | string): Promise<boolean | undefined> {
  const { values, name } = subject;
  const parts = path.split(/[.:]/);
  for (let count = parts.length; count > 0; count--) {
    const module = await values.module(parts.slice(0, count).join("."), from);
    if (!module) continue;
    let owners: Found[] = [module];
    for (const part of parts.slice(count)) {
      const members = await gather(owners, (owner) => values.member(owner, part));
      owners = await gather(members, (one) =>
        isOutside(one) || one.type === "module"
          ? [one]
          : definitionNamed(one)
            ? [definitionNamed(one) ?? one]
            : values.of(one),
      );
    }
    return owners.length === 0 ? undefined : hasSymbol(subject, owners, name);
  }
  return undefined;
}

/** Whether the modules or classes have the symbol under its name. Unknown if they do not declare that name at all. */
export async function hasSymbol(subject: Subject, owners: Found[], name: string): Promise<boolean | undefined> {
  const found = await gather(owners, async (owner) => {
    const bound = !isOutside(owner) && owner.type === "module" ? bindingsIn(owner, name) : [];
    if (bound.length > 0) return bound;
    return isOutside(owner) && owner.place ? [owner] : subject.values.member(owner, name);
  });
  const share = subject.share(found);
  return share === "all" ? true : share === "none" ? false : undefined;
}

/** Rules on a spelling in a project's settings, such as an entry point, or in a notebook outside its Python. */
export async function ruleOnSettings(subject: Subject, place: Place): Promise<MaybeRuling> {
  const { kind, name, program } = subject;
  const text = program.ctx.source(place.path).line(place.line);
  const before = text.slice(0, place.character);
  if (isNotebook(place.path)) return (await program.root(place.path)) ? OTHER : doubt("a notebook that cannot be read");
  if (/^\s*[#;]/.test(before)) return MENTION;
  if (/^\s*usefixtures\s*=/.test(before) && isSuppliedByPytest(subject)) return USE;
  if (kind === "parameter" || kind === "local") return OTHER;
  const [path] = PATH_BEFORE.exec(before) ?? [];
  if (!path || /^\s*\[/.test(before) || text[place.character + name.length] === "-") return MENTION;
  // A warning filter is `action:message:category`.
  const leads =
    (await leadsToSymbol(subject, path, place.path)) ??
    (await leadsToSymbol(subject, path.replace(/.*:/, ""), place.path));
  return leads ? USE : leads === false ? OTHER : doubt("a dotted path that may lead to it");
}
