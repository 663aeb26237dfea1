import type { Range } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import {
  type Capture,
  type Captures,
  type Context,
  comparePlaces,
  contains,
  groupBy,
  isCallable,
  isType,
  placeKey,
  Source,
  uniqueBy,
} from "../../core/api/index.ts";

const AS_MEMBER = new Map(Object.entries({ function: "method", variable: "field" }));

/** A declaration, going by syntax alone. Its place and text are those of its name. */
export interface SyntaxDeclaration extends Capture {
  kind: string;
  /** The whole declaration. */
  extent: Range;
  /** The name of the type that it is a member of. */
  memberOf: string | undefined;
  /** The type or namespace that is written beside its name, rather than around it. */
  qualifier: string | undefined;
  /** The function or block outside which its name means nothing. */
  scope: Range | undefined;
  /** A function's prototype, which stands for a definition elsewhere. */
  isForward: boolean;
}

/** The declarations in a file or in another text for it, outer ones first. docs/queries.md describes the captures. */
export async function declarationsBySyntax(ctx: Context, file: string, text?: string): Promise<SyntaxDeclaration[]> {
  const matches = [
    ...(await listedNodes(ctx, file, text)),
    ...((await ctx.syntax.captures(file, "declarations", text)) ?? []),
  ];
  const definitions = matches.flatMap(({ name, ...others }) =>
    Object.entries(others).flatMap(([label, node]) =>
      node && label.startsWith("definition.") ? { node, name, kind: label.slice("definition.".length) } : [],
    ),
  );
  const scopes = matches.flatMap(({ scope }) => (scope ? { node: scope, name: undefined, kind: "function" } : []));
  const isHolder = (one: { kind: string }) => isType(one) || one.kind === "object";
  const containers = [...definitions.filter((one) => isCallable(one) || isHolder(one)), ...scopes].sort(outerFirst);
  const nameless = definitions.filter(({ name }) => !name).sort(outerFirst);
  const named = groupBy(definitions, ({ name }) => name);
  const imports = matches.flatMap((match) => match.import ?? []);

  const all = uniqueBy(matches, ({ name }) => name && placeKey(name)).flatMap(
    ({ name, owner, receiver, prototype }) => {
      if (!name || imports.some(({ range }) => contains(range, name))) return [];
      const definition = named.get(name)?.[0] ?? nameless.findLast(({ node }) => contains(node.range, name));
      if (!definition) return [];
      const { node } = definition;
      const around = containers.filter(
        (one) => contains(one.node.range, node) && one.node.text.length > node.text.length,
      );
      const [inner, holder] = [around.at(-1), around.findLast(isHolder)];
      const isField = receiver !== undefined || /^(field|property)$/.test(definition.kind);
      const isMember = definition.kind !== "parameter" && (isField || inner === holder);
      const memberOf = owner?.text ?? (isMember ? holder?.name?.text : undefined);
      const local = inner && inner !== holder ? inner.node : definition.kind === "parameter" ? node : undefined;
      const isForward = prototype !== undefined && /^(variable|field)$/.test(definition.kind);
      const plain = isForward ? "function" : definition.kind;
      const kind = (memberOf && AS_MEMBER.get(plain)) || plain;
      const scope = memberOf ? undefined : local?.range;
      return { ...name, kind, extent: node.range, memberOf, qualifier: owner?.text, scope, isForward, node, holder };
    },
  );
  // Of several assignments to one variable or field, the first declares it.
  return uniqueBy(all.sort(outerFirst), ({ kind, text, scope, holder, range }) =>
    JSON.stringify(/^(variable|parameter|field|property)$/.test(kind) ? [text, scope ?? holder?.node.range] : range),
  );
}

function outerFirst(a: { node: Capture }, b: { node: Capture }): number {
  return comparePlaces(a.node, b.node) || b.node.text.length - a.node.text.length;
}

/** The nodes that a manifest lists under `grammar.declarations`, as the matches of a query would give them. */
async function listedNodes(ctx: Context, file: string, other?: string): Promise<Captures[]> {
  const kinds = ctx.files.route(file)?.grammar?.declarations;
  if (!kinds) return [];
  const source = other === undefined ? ctx.source(file) : new Source(file, other);
  const captureOf = ({ startIndex, endIndex, text }: Node): Capture => {
    const start = source.positionAt(startIndex);
    return { path: file, ...start, range: { start, end: source.positionAt(endIndex) }, text };
  };
  const nameIn = (node: Node): Node => {
    const [field] = ["name", "declarator", "left", "pattern"].flatMap((one) => node.childForFieldName(one) ?? []);
    const next = field ?? node.namedChildren.find(({ type }) => /identifier|name|declarator/.test(type));
    return next ? nameIn(next) : node;
  };
  return ctx.syntax.parse(
    file,
    (root) =>
      root.descendantsOfType(Object.keys(kinds).map((key) => key.replace(/.*>/, ""))).flatMap((node) => {
        const [kind, name] = [kinds[`${node.parent?.type}>${node.type}`] ?? kinds[node.type], nameIn(node)];
        if (!kind || !node.isNamed || name.namedChildCount > 0) return [];
        return { name: captureOf(name), [`definition.${kind}`]: captureOf(node) };
      }),
    other,
  );
}
