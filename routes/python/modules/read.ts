import type { Node } from "web-tree-sitter";
import type { Export, ModuleText, TopLevel } from "../../shared/modules/model.ts";
import { FILE_COMMENT, holds, lineStart, nextLine, spanOf, withComments } from "../../shared/modules/text.ts";
import { contentOf, NameReader } from "./names.ts";
import { IMPORT_STATEMENT } from "./statements.ts";
import { testUses } from "./test-uses.ts";

const MAIN_GUARD = /^if\s+__name__\s*==\s*["']__main__["']/;
/** Python, pytest and Django look for these in one particular file. */
const FOUND_BY_NAME =
  /^(__getattr__|__dir__|pytest_\w+|pytestmark|(setup|teardown)_(module|function)|(setUp|tearDown)Module|urlpatterns)$/;
const ANCHORED: Record<string, "file" | "folder"> = {
  __name__: "file",
  __doc__: "file",
  globals: "file",
  __file__: "folder",
  __package__: "folder",
};

export function readModule(file: string, text: string, root: Node): ModuleText {
  const code = root.namedChildren.filter(({ type }) => type !== "comment");
  const defers =
    file.endsWith(".pyi") || code.some((node) => node.type.startsWith("future") && /\bannotations\b/.test(node.text));
  const reader = new NameReader(file, root, defers);
  const { imports, locals, strings } = reader;
  const uses = [...reader.uses, ...testUses(file, root, reader)];
  const docstring =
    code[0]?.type === "expression_statement" && code[0].firstNamedChild?.type === "string" ? code[0] : undefined;
  const lists = code.filter((node) => /^__all__\b/.test(node.text));
  const others = code.filter((node) => node !== docstring && !lists.includes(node) && !isImports(node));
  const statements: TopLevel[] = [];
  for (const node of others) {
    const span = withComments(text, node);
    const previous = statements.at(-1);
    // A string right below an assignment documents it.
    if (
      previous &&
      node.firstNamedChild?.type === "string" &&
      /^\r?\n$/.test(text.slice(previous.end, node.startIndex))
    ) {
      previous.end = span.end;
      continue;
    }
    const imported = imports.filter((one) => !one.isLazy && one.local && holds(span, one));
    const bound = reader.bindings.filter((one) => holds(span, one));
    const owner = ownerOf(node);
    const decorators = node.namedChildren.filter(({ type }) => type === "decorator").map(spanOf);
    const isScript = MAIN_GUARD.test(node.text);
    statements.push({
      ...span,
      code: node.startIndex,
      names: isScript || owner ? [] : [...bound, ...imported.map((one) => ({ ...one, name: one.local }))],
      kind: isForTypes(node) ? "type" : imported.length > 0 && choosesImports(node) ? "imports" : "value",
      owner,
      effects: bound.length + imported.length > 0 || owner || isScript ? decorators : [spanOf(node)],
    });
  }
  const first = code.find((node) => node !== docstring);
  const firstStart = first ? withComments(text, first).start : text.length;
  const opening = root.namedChildren.filter((node) => node.endIndex <= firstStart);
  const comments = text.slice(0, Math.min(docstring?.startIndex ?? firstStart, firstStart)).replace(/^#!.*\r?\n/, "");
  const guard = statements.find((one) => MAIN_GUARD.test(text.slice(one.code, one.end)));
  const isLoggerName = (start: number) => /get_?logger\(\s*$/i.test(text.slice(lineStart(text, start), start));
  return {
    file,
    text,
    dialect: defers ? "deferred annotations" : "python",
    isLive: false,
    statements,
    imports,
    exports: lists.flatMap(exportsIn),
    uses,
    locals,
    strings,
    anchored: [...uses, ...reader.bindings].flatMap((use) => {
      const isFoundByName =
        !("when" in use) &&
        (FOUND_BY_NAME.test(use.name) ||
          /autouse.*\s*def\s+$/.test(text.slice(Math.max(0, use.start - 200), use.start)));
      const to = isFoundByName ? "file" : Object.hasOwn(ANCHORED, use.name) && ANCHORED[use.name];
      return to && !isLoggerName(use.start) ? { ...use, to } : [];
    }),
    header: FILE_COMMENT.test(comments) ? comments.trim() : "",
    bodyStart: opening.length > 0 ? nextLine(text, opening.at(-1)?.endIndex ?? 0) : 0,
    bodyEnd: guard ? lineStart(text, guard.start) : text.length,
    syntaxErrors: code.filter((node) => node.hasError).map(spanOf),
  };
}

/** An import, or a block of nothing but imports for type checkers. */
function isImports(node: Node): boolean {
  if (node.type !== "if_statement") return IMPORT_STATEMENT.test(node.type);
  const body = node.childForFieldName("consequence")?.namedChildren ?? [];
  return isForTypes(node) && body.every(({ type }) => IMPORT_STATEMENT.test(type) || type === "comment");
}

function isForTypes(node: Node): boolean {
  return (
    /(^|\.)TYPE_CHECKING$/.test(node.childForFieldName("condition")?.text ?? "") &&
    !node.childForFieldName("alternative")
  );
}

/** Such a block does the same in any file, so it can be copied. */
function choosesImports(node: Node): boolean {
  return (
    /^(try|if)_statement$/.test(node.type) &&
    node.descendantsOfType(["call", "function_definition", "class_definition", "list", "dictionary"]).length === 0
  );
}

/** `A` in `A.b = …` and `A[b] = …`. */
function ownerOf(statement: Node): string | undefined {
  let target =
    statement.firstNamedChild?.type === "assignment" ? statement.firstNamedChild.childForFieldName("left") : null;
  if (!/^(attribute|subscript)$/.test(target?.type ?? "")) return undefined;
  while (target && /^(attribute|subscript)$/.test(target.type)) target = target.firstNamedChild;
  return target?.text;
}

function exportsIn(statement: Node): Export[] {
  return statement.descendantsOfType("string").flatMap((entry) => {
    const { name } = contentOf(entry) ?? {};
    const list = entry.parent && /^(list|tuple|expression_list)$/.test(entry.parent.type) ? entry.parent : undefined;
    if (!name) return [];
    return list
      ? {
          name,
          local: name,
          ...spanOf(entry),
          place: "list",
          statement: spanOf(statement),
          list: list.namedChildren.filter(({ type }) => type !== "comment").map(spanOf),
        }
      : { name, local: name, ...spanOf(statement), place: "statement", statement: spanOf(statement) };
  });
}
