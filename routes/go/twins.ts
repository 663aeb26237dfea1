import path from "node:path";
import { type Account, type Context, isCode, type Place, samePlace } from "../../core/api/index.ts";
import { methodFamily } from "../shared/method-family.ts";
import { areExclusive, constraintOf } from "./constraints.ts";
import { type GoDeclaration, goDeclarationAt, isMember } from "./declared.ts";

/** Finds the symbol's other declarations: in files for other builds, in interfaces, and in the types that implement those. */
export async function linkDeclarations(account: Account, ctx: Context): Promise<void> {
  const { symbol, declarations, open, forEdit, rule } = account;
  const candidates = open.filter(isCode);
  if (candidates.length === 0 && !forEdit) return;
  const declaredAt = async (places: Place[]) =>
    (await Promise.all(places.map((place) => goDeclarationAt(ctx, place)))).filter((one) => one !== undefined);
  const own = await declaredAt(declarations);
  if (own.length === 0 || ["init", "_"].includes(symbol.name)) return;
  const namesakes = await declaredAt(candidates);
  const twins = namesakes.filter((other) => own.some((one) => isCounterpart(one, other) && one.owner === other.owner));
  const methods = own.filter(({ kind }) => kind === "method");
  const others = namesakes.filter(({ kind }) => kind === "method");
  // On a read, a method's siblings are not its references.
  const roots = forEdit ? methods : methods.filter(({ isAbstract }) => isAbstract);
  const family = roots.length > 0 ? await methodFamily(ctx, roots, others, forEdit === true) : [];
  const added = [...twins, ...family.filter((one) => !ctx.files.isLibrary(one.path))];
  for (const place of added) rule(place, { is: "declaration" });

  const foreign = forEdit ? await declaredAt(family.filter((one) => ctx.files.isLibrary(one.path))) : [];
  // Nearly any method of the right name fits a generic interface.
  const contract = foreign.find(({ isAbstract }) => isAbstract || !own.some(({ isGeneric }) => isGeneric));
  if (contract) {
    const relation = contract.isAbstract ? "it implements a library's interface" : "a library's type implements it";
    rule(symbol.at, { is: "risk", cause: `${relation} (${contract.package}.${contract.owner}), and no longer would` });
  }
  if (added.length > 0 || !forEdit) return;
  const isShared = account.uses.some((use) =>
    own.every((one) => String(constraintOf(one.path)) !== String(constraintOf(use.path))),
  );
  for (const other of isShared ? namesakes.filter(isMember) : [])
    if (own.some((one) => isCounterpart(one, other)))
      rule(other, { is: "doubt", cause: "in another build, shared code may mean this member" });
  // The built-in `error` is in no library's source.
  const isError = methods.length > 0 && symbol.name === "Error";
  if (declarations.length > 1 || contract || isError) await renameTogether(account, ctx);
}

/** Whether two declarations of one package stand in files that are never built together. */
function isCounterpart(one: GoDeclaration, other: GoDeclaration): boolean {
  return (
    path.dirname(one.path) === path.dirname(other.path) &&
    one.package === other.package &&
    (isMember(one) ? one.owner !== "" && isMember(other) : !isMember(other)) &&
    areExclusive(one.path, other.path)
  );
}

/**
 * gopls refuses to rename one method of a family alone, and counts calls through a library's interface as references.
 * So its edits are not asked for. Go has no shorthands to expand.
 */
async function renameTogether({ symbol, declarations, uses, rule }: Account, ctx: Context): Promise<void> {
  const isDeclaration = (place: Place) => declarations.some((one) => samePlace(one, place));
  const own = uses.filter((use) => !ctx.files.isLibrary(use.path));
  const answers = await ctx.definitions(own);
  for (const [index, use] of own.entries()) {
    const answer = answers[index];
    const found = answer?.state === "answered" ? answer.value : [];
    if (isDeclaration(use) || found.some(isDeclaration)) rule(use, { is: "use", becomes: (newName) => newName });
    else if (found.some((one) => ctx.files.isLibrary(one.path))) rule(use, { is: "other" });
  }
  for (const { path: file, line } of declarations) {
    const source = ctx.source(file);
    let first = line;
    while (first > 0 && /^\s*\/\//.test(source.line(first - 1))) first--;
    const [, lead = "", word] = /^(\s*\/\/ )(\S+)/.exec(source.line(first)) ?? [];
    if (word === symbol.name) rule({ path: file, line: first, character: lead.length }, { is: "use" });
  }
}
