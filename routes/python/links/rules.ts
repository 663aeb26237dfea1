import { type Account, type Context, isCode } from "../../../core/api/index.ts";
import { keywordHolder } from "../reading/bindings.ts";
import { isMagic } from "../reading/embedded.ts";
import { patchesByKeyword } from "../reading/loaded-paths.ts";
import { above, positionals } from "../reading/nodes.ts";
import { isEmbedded } from "../reading/program.ts";
import { isApart, ruleOutCopies } from "./apart.ts";
import { ruleOnSettings } from "./dotted-paths.ts";
import { doubtLookalikes } from "./duck-typing.ts";
import { warnOfReaders } from "./frameworks.ts";
import { Keywords } from "./keywords.ts";
import { ruleOnAttributeOf } from "./lookups.ts";
import { linkMembers } from "./members.ts";
import { ruleOnName } from "./names.ts";
import { linkParameters } from "./parameters.ts";
import { isSuppliedByPytest, linkPytest } from "./pytest.ts";
import { warnOfDerivedNames, warnOfListings } from "./reflection.ts";
import { ruleOnString } from "./strings.ts";
import { type MaybeRuling, type OpenSpelling, OTHER, Subject } from "./subject.ts";
import { doubtTextDoctests } from "./text-doctests.ts";
import { linkTwins } from "./twins.ts";

/** Rules out the spellings that cannot be the symbol wherever they lead, so that no server is asked about them. */
export async function screen(account: Account, ctx: Context): Promise<void> {
  const subject = account.open.some(({ role }) => isCode({ role })) ? await Subject.of(account, ctx) : undefined;
  if (!subject || isSuppliedByPytest(subject)) return;
  for (const { place, node } of subject.sites)
    if (node?.type === "identifier" && !isEmbedded(node) && isApart(subject, node)) account.rule(place, OTHER);
}

/** What Python links by name, and its servers do not. */
export async function link(account: Account, ctx: Context): Promise<void> {
  const isSettled = !account.forEdit && account.open.every(({ role }) => role === "comment");
  const subject = isSettled ? undefined : await Subject.of(account, ctx);
  if (!subject) return;
  for (const linkDeclarations of [linkTwins, linkMembers, linkParameters, linkPytest]) await linkDeclarations(subject);
  // The rest depends on knowing every declaration, and this runs again once their references are in.
  if (subject.hasGrown) return;
  await doubtLookalikes(subject);
  const keywords = new Keywords(subject);
  const { sites } = subject;
  // A dotted path may lead through an import that only these rules bind, so code comes before strings.
  for (const isName of [true, false]) {
    const own = sites.filter(({ node }) => (node?.type === "identifier") === isName);
    const verdicts = await Promise.all(own.map((site) => ruleOn(subject, keywords, site)));
    for (const [index, { place }] of own.entries()) {
      const verdict = verdicts[index];
      if (verdict) (verdict.is === "use" ? subject : account).rule(place, verdict);
    }
  }
  if (!account.forEdit) return;
  await ruleOutCopies(subject);
  // A server may list a string, as in `__slots__`, and still leave it out of a rename.
  for (const use of account.uses)
    if (/["']/.test(ctx.files.readable(use.path)?.line(use.line)[use.character - 1] ?? ""))
      account.rule(use, { is: "use" });
  await keywords.warnOfData();
  await warnOfReaders(subject);
  await warnOfDerivedNames(subject);
  await warnOfListings(subject);
  await doubtTextDoctests(subject);
}

async function ruleOn(subject: Subject, keywords: Keywords, { place, node }: OpenSpelling): Promise<MaybeRuling> {
  if (!node) return ruleOnSettings(subject, place);
  if (node.type === "identifier") {
    if (isApart(subject, node)) return OTHER;
    const call = keywordHolder(node);
    if (call && patchesByKeyword(call) && subject.kind !== "parameter")
      return ruleOnAttributeOf(subject, positionals(call)[0]);
    if (call) return keywords.ruleOnKeyword(node);
    const verdict = await ruleOnName(subject, node);
    // The general rules would take these for bound, or for text.
    const isMisjudged =
      (place.definitions.length > 0 || isEmbedded(node)) && (await subject.program.definitions(node)).length === 0;
    return verdict ?? (isMisjudged ? { is: "doubt", cause: "no server bound it" } : undefined);
  }
  const string = above(node, "string");
  if (string) return ruleOnString(subject, keywords, place, string);
  if (!isEmbedded(node)) return undefined;
  return isMagic(node.text) && subject.kind !== "local"
    ? { is: "doubt", cause: "a notebook's magic or shell command may use it" }
    : { is: "mention" };
}
