import type { Node } from "web-tree-sitter";
import { classDeclaring, classOfSelf, isVariable, membersIn, variableIn } from "../reading/bindings.ts";
import { expressionOf, keywordValue, receiverOf } from "../reading/nodes.ts";
import { distinct, gather, identityOf, ownNodes } from "../reading/program.ts";
import type { Values } from "../reading/values.ts";
import type { Subject } from "./subject.ts";

/**
 * A member is one symbol throughout a class, its stub, its bases and its subclasses, although servers may take a
 * setter, an override or a field that a subclass sets for another.
 */
export async function linkMembers(subject: Subject): Promise<void> {
  const { kind, name, account, origin, program } = subject;
  // A call of a subclass runs its own constructor, never the one that it replaces.
  if (kind !== "member" || /^__(init|new|post_init)__$/.test(name)) return;
  const others = distinct(subject.names.flatMap((one) => classDeclaring(one) ?? []));
  const family = account.forEdit ? subject.classes : [classDeclaring(origin) ?? []].flat();
  const isMangled = /^__(?!.*__$)/.test(name);
  const linked = [...subject.classes];
  for (const known of family) {
    const related = await gather(others.splice(0), async (other) => {
      const isRelated = isMangled
        ? identityOf(known) === identityOf(other)
        : await shareMember(subject, known, other, account.forEdit);
      if (!isRelated) others.push(other);
      return isRelated ? [other] : [];
    });
    linked.push(...related);
    if (account.forEdit) family.push(...related);
  }
  for (const type of linked.filter((one) => !program.isInLibrary(one))) {
    const members = membersIn(type, name);
    for (const member of members) subject.declare(member);
    // As in `@size.setter`. A class body may read a global of the same name before it binds its own.
    const first = members.find(isVariable)?.parent;
    for (const one of first ? variableIn(type, name) : [])
      if (one.startIndex >= (first?.endIndex ?? 0)) subject.use(one);
  }
  if (account.forEdit && others.length > 0) await Promise.all([linkUnions(subject), linkHosts(subject)]);
}

/** A mixin's or a base's `self.name` that only subclasses declare is one spelling for all of their members. */
async function linkHosts(subject: Subject): Promise<void> {
  const { values, name, program, origin } = subject;
  const users = (await program.spellings(name, origin)).flatMap(
    (one) => classOfSelf(receiverOf(expressionOf(one))) ?? [],
  );
  for (const user of distinct(users)) {
    if ((await values.member(user, name)).length > 0) continue;
    const members = ownNodes(await gather(await values.descendants(user), (heir) => values.member(heir, name)));
    if (members.some((one) => subject.owns(one))) for (const member of members) subject.declare(member);
  }
}

/** A metaclass's `cls.name` is a member of the classes that it makes. Only its special methods are its own. */
export async function shareMember(
  { values, name }: Subject,
  one: Node,
  other: Node,
  throughHeirs = false,
): Promise<boolean> {
  if (await areRelated(values, one, other, throughHeirs)) return true;
  const makes = async (maker: Node, type: Node) => {
    const lineage = ownNodes(await values.lineage(type));
    const named = await gather(lineage, (base) => values.of(keywordValue(base, "metaclass")));
    const related = await gather(ownNodes(named, "class_definition"), async (meta) => [
      await areRelated(values, meta, maker),
    ]);
    return related.includes(true);
  };
  return !/^__\w+__$/.test(name) && ((await makes(one, other)) || makes(other, one));
}

/** Whether one inherits from the other, or with `throughHeirs` some class from both, as from a mixin and its host. */
export async function areRelated(values: Values, one: Node, other: Node, throughHeirs = false): Promise<boolean> {
  const inherits = async (heir: Node, base: Node) =>
    ownNodes(await values.lineage(heir)).some((type) => identityOf(type) === identityOf(base));
  if ((await inherits(one, other)) || (await inherits(other, one))) return true;
  const heirs = throughHeirs ? await values.descendants(one) : [];
  return (await Promise.all(heirs.map((heir) => inherits(heir, other)))).includes(true);
}

/** `pet.name` on a `Cat | Dog` is one spelling for both members, so neither can be renamed alone. */
async function linkUnions(subject: Subject): Promise<void> {
  const { account, program, name } = subject;
  const found = await gather(account.uses, async (use) => {
    const node = await program.nodeAt(use);
    return node?.parent?.type === "attribute" && node.text === name ? ownNodes(await program.definitions(node)) : [];
  });
  for (const member of found) if (member.text === name && classDeclaring(member)) subject.declare(member);
}
