import type { Node } from "web-tree-sitter";
import type { Export } from "../../shared/modules/model.ts";
import { spanOf } from "../../shared/modules/text.ts";
import { childrenOf, field } from "../links/nodes.ts";

const EXPORTS_MEMBER = /^(module\.)?exports\.[\w$]+$/;

/** The exports that a top-level statement makes. `declared` are the names that it declares. */
export function exportsIn(node: Node, declared: string[]): Export[] {
  const statement = spanOf(node);
  const { left, right } = assignmentIn(node);
  if (left && right) return assigned(statement, left, right, declared);
  if (node.type !== "export_statement" || field(node, "source")) return [];
  const clause = childrenOf(node).find(({ type }) => type === "export_clause");
  const list = childrenOf(clause).map(spanOf);
  if (clause)
    return childrenOf(clause).map((entry) => {
      const local = field(entry, "name")?.text ?? "";
      return {
        name: field(entry, "alias")?.text ?? local,
        local,
        ...spanOf(entry),
        place: "list",
        form: "list",
        statement,
        list,
      };
    });
  const value = field(node, "value");
  if (value?.type === "identifier")
    return [{ name: "default", local: value.text, ...statement, place: "statement", statement }];
  const keyword = node.children.find(({ type }) => type === "default");
  const span = {
    start: keyword?.startIndex ?? node.startIndex,
    end: keyword?.nextSibling?.startIndex ?? node.startIndex,
  };
  return declared.map((local) => ({
    name: keyword ? "default" : local,
    local,
    ...span,
    place: "declaration",
    statement,
  }));
}

function assigned(statement: Export["statement"], left: Node, right: Node, [variable = ""]: string[]): Export[] {
  if (EXPORTS_MEMBER.test(left.text)) {
    const name = field(left, "property")?.text ?? "";
    const form = field(left, "object")?.text;
    return right.type === "identifier"
      ? [{ name, local: right.text, ...statement, place: "statement", form, statement }]
      : [{ name, local: variable, ...spanOf(left), place: "declaration", form, statement }];
  }
  if (left.text !== "module.exports" || right.type !== "object") return [];
  const list = childrenOf(right).map(spanOf);
  return childrenOf(right).flatMap((entry): Export | [] => {
    const [key, value] = [field(entry, "key") ?? entry, field(entry, "value") ?? entry];
    const isPlain = [key, value].every(({ type }) => type.endsWith("identifier"));
    return isPlain
      ? { name: key.text, local: value.text, ...spanOf(entry), place: "list", form: "list", statement, list }
      : [];
  });
}

export function assignmentIn(statement: Node): { left?: Node; right?: Node } {
  const assignment = statement.type === "expression_statement" ? statement.firstNamedChild : undefined;
  return assignment?.type === "assignment_expression"
    ? { left: field(assignment, "left"), right: field(assignment, "right") }
    : {};
}

/** The name in `exports.name = …`, where that is not just another variable. */
export function assignedExport(statement: Node): Node | undefined {
  const { left, right } = assignmentIn(statement);
  return left && EXPORTS_MEMBER.test(left.text) && right?.type !== "identifier" ? field(left, "property") : undefined;
}
