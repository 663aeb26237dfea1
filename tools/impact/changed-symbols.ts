import type { DocumentSymbol, Position, Range } from "vscode-languageserver-protocol";
import { type Context, groupBy, isCallable, isType, kindName, Source, type TextChange } from "../../core/api/index.ts";
import { signatureOf } from "../shared/signatures.ts";

/** A declaration with all its overloads. Its position is that of its name. */
export interface DeclaredSymbol extends Position {
  path: string;
  kind: string;
  /** Its name, after those of the declarations around it. */
  names: string[];
  signature: string;
  /** The signature of the top-level declaration that it lies in, or its own. */
  outer: string;
  overloads: string[];
  decorators: string;
  /** Its code without that of its members. */
  code: string;
}

export interface SymbolChange extends DeclaredSymbol {
  how: "added" | "removed" | "signature" | "decorators" | "body" | "value";
  /** The signature that it had. */
  was?: string;
}

export interface FileSymbols {
  symbols: SymbolChange[];
  /** Whether code outside all declarations changed. Nothing if the route cannot tell declarations. */
  atTopLevel: boolean | undefined;
}

/** Compares the declarations of two texts by their syntax, since no server has the old one. */
export async function changedSymbols(ctx: Context, { path, before, after }: TextChange): Promise<FileSymbols> {
  const [old, fresh] = [await declarationsOf(ctx, path, before ?? ""), await declarationsOf(ctx, path, after ?? "")];
  if (!old || !fresh) return { symbols: [], atTopLevel: undefined };
  const isNew = (among: Map<string, DeclaredSymbol>) => (one: DeclaredSymbol) =>
    !among.has(one.names.join("::")) && (one.names.length === 1 || among.has(one.names.slice(0, -1).join("::")));
  const changed = [...fresh.declared].flatMap(([key, one]): SymbolChange[] => {
    const earlier = old.declared.get(key);
    if (!earlier) return isNew(old.declared)(one) ? [{ ...one, how: "added" }] : [];
    const differing = (these: DeclaredSymbol, others: DeclaredSymbol) =>
      these.overloads.find((text) => !others.overloads.includes(text));
    const [signature, was] = [differing(one, earlier), differing(earlier, one)];
    if (signature ?? was) return [{ ...one, how: "signature", signature: signature ?? one.signature, was }];
    if (earlier.decorators !== one.decorators) return [{ ...one, how: "decorators" }];
    if (earlier.code === one.code) return [];
    return [{ ...one, how: isCallable(one) || isType(one) ? "body" : one.kind === "type" ? "signature" : "value" }];
  });
  const removed = [...old.declared.values()].filter(isNew(fresh.declared));
  return {
    symbols: [...removed.map((one): SymbolChange => ({ ...one, how: "removed" })), ...changed],
    atTopLevel: old.rest !== fresh.rest,
  };
}

/** A text's declarations by qualified name, and the code outside them. */
export async function declarationsOf(ctx: Context, path: string, text: string) {
  const whole = new Source(path, text);
  const source = (await ctx.files.route(path)?.module())?.scriptsOf?.(whole) ?? whole;
  const isOnDisk = source === whole && ctx.files.readable(path)?.text === text;
  const outline = await ctx.syntax.outline(source.path, isOnDisk ? undefined : source.text);
  if (!outline) return undefined;
  const comment = ctx.files.route(source.path)?.grammar?.lineComment ?? "//";
  const isCodeLine = (line: string) =>
    line.trim() && !line.trimStart().startsWith(comment) && !/^\s*(\/\*|\*( |\/|$))/.test(line);
  const lines = source.text.split(/\r\n?|\n/);
  const firstLine = ({ start }: Range) => {
    let first = start.line;
    while (/^\s*(@|#\[|\[\p{Lu})/u.test(lines[first - 1] ?? "")) first--;
    return first;
  };
  /** The lines from one to another that are code, and are not an inner declaration's own. */
  const codeOf = (first: number, last: number, inner: DocumentSymbol[]) => {
    const own: (string | undefined)[] = lines.slice(first, last + 1);
    for (const { range } of inner)
      own.fill(undefined, Math.max(0, firstLine(range) - first), range.end.line - first + 1);
    return own.flatMap((line) => (line && isCodeLine(line) ? line.trimEnd() : [])).join("\n");
  };
  const read = (symbols: DocumentSymbol[], parent?: DeclaredSymbol): DeclaredSymbol[] =>
    symbols.flatMap(({ name, kind: number, range, selectionRange: { start }, children = [] }) => {
      const kind = kindName(number);
      const decorators = lines.slice(firstLine(range), start.line).filter(isCodeLine).join("\n");
      const written = source.text.slice(
        source.offsetAt({ line: start.line, character: 0 }),
        source.offsetAt(range.end),
      );
      const signature = signatureOf(written, isCallable({ kind }) || isType({ kind }) ? "body" : "value");
      const members = isCallable({ kind }) || /^(variable|constant|field|property)$/.test(kind) ? [] : children;
      const code = codeOf(firstLine(range), range.end.line, members);
      // A namespace, or a block that implements a type, only lends its members a name.
      const names = [...(parent?.names ?? []), ...(kind === "namespace" ? [] : name.split("."))];
      const one = {
        path,
        ...start,
        kind,
        names,
        signature,
        outer: parent?.outer ?? signature,
        overloads: [signature],
        decorators,
        code,
      };
      if (kind === "namespace") return read(members, parent);
      return [...(kind === "object" ? [] : [one]), ...read(members, one)];
    });
  const overloads = groupBy(read(outline), ({ names }) => names.join("::"));
  const declared = new Map<string, DeclaredSymbol>();
  for (const [key, all] of overloads) {
    const joined = (part: "decorators" | "code") => all.map((one) => one[part]).join("\n");
    if (all[0])
      declared.set(key, {
        ...all[0],
        overloads: all.map((one) => one.signature),
        decorators: joined("decorators"),
        code: joined("code"),
      });
  }
  const markup =
    source === whole
      ? ""
      : text
          .split("")
          .filter((sign, index) => source.text[index] !== sign)
          .join("");
  return { declared, rest: codeOf(0, lines.length, outline) + markup };
}
