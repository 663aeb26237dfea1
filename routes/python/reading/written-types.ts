import type { Node } from "web-tree-sitter";
import { assignmentOf, childrenOf, field, nameOf, parameterAt, parametersOf, positionals } from "./nodes.ts";

/** The places in which code says what a variable holds, besides an annotation of its own. */

/** The text of a `# type:` comment after the assignment that binds a name. */
export function typeComment(name: Node): string | undefined {
  const statement = assignmentOf(name)?.parent;
  const comment = [statement?.lastChild, statement?.nextSibling].find(
    (one) => one?.type === "comment" && one.startPosition.row === assignmentOf(name)?.endPosition.row,
  );
  return /^#\s*type:\s*(?!ignore\b)([^#]+)/.exec(comment?.text ?? "")?.[1];
}

/**
 * The dotted name of the one class in a type that is written as text, or with `nesting` that of the items of so many
 * containers. Nothing for a union of several.
 */
export function classNamedBy(text: string, nesting: number): string | undefined {
  const type = text.replace(/\s|["']/g, "").replace(/^None\||\|None$/, "");
  const [, outer, inner] = /^([\w.]+)(?:\[(.*)\])?$/.exec(type) ?? [];
  const isWrapper = /(^|\.)(Optional|[Tt]ype|ClassVar|Final)$/.test(outer ?? "");
  if (!isWrapper && nesting === 0) return /(^|\.)(Union|Annotated)$/.test(outer ?? "") ? undefined : outer;
  const isTuple = /[Tt]uple$/.test(outer ?? "");
  const item = isTuple ? /^(.*),\.\.\.$/.exec(inner ?? "")?.[1] : inner?.replace(/^[\w.]+,/, "");
  return item ? classNamedBy(item, nesting - Number(!isWrapper)) : undefined;
}

/** What a loop takes its variable from, without the calls that only change the order. */
export function iteratedBy(name: Node): Node | undefined {
  const loop = /^for_(statement|in_clause)$/.test(name.parent?.type ?? "") ? name.parent : undefined;
  let source = field(loop, "left")?.equals(name) ? field(loop, "right") : undefined;
  while (source && /^(reversed|sorted|list|tuple)$/.test(field(source, "function")?.text ?? ""))
    source = positionals(source)[0];
  return source;
}

/**
 * The type that a decorator's own annotation demands of a parameter of the function that it is given, as
 * `Callable[Concatenate[Context, P], R]` does of the first.
 */
export function demandedBy(decorator: Node, name: Node): Node | undefined {
  const index = parametersOf(parameterAt(name)?.callable).findIndex((one) => one.name.equals(name));
  const [outer, list] = partsOf(parametersOf(decorator)[0]?.type);
  if (nameOf(outer) !== "Callable") return undefined;
  const [head, ...leading] = partsOf(list);
  return (nameOf(head) === "Concatenate" ? leading.slice(0, -1) : head?.type === "list" ? childrenOf(head) : [])[index];
}

/** `A`, `B` and `C` for `A[B, C]`, which the grammar reads in two ways. */
function partsOf(annotation: Node | undefined): Node[] {
  if (annotation?.type === "type") return partsOf(childrenOf(annotation)[0]);
  const [outer, inner] = childrenOf(annotation);
  if (outer && annotation?.type === "generic_type") return [outer, ...childrenOf(inner)];
  return annotation?.type === "subscript" ? childrenOf(annotation) : [annotation ?? []].flat();
}
