import type { Node } from "web-tree-sitter";
import { assignedName, calleeName, callTaking, collectionAround, field, positionals, stringText } from "./nodes.ts";

/** These take a dotted path first. */
const LOADS =
  /^(patch|setattr|delattr|import_module|importorskip|__import__|import_string|resolve_name|locate|find_spec|run_module|files|get_data|getLogger|assertLogs|include)$/;

/** Whether a string is in a place where a module's dotted path is expected. */
export function isLoadedPath(string: Node): boolean {
  const call = callTaking(string);
  const isPatch = /\bpatch\.(dict|multiple|object)$/.test(field(call, "function")?.text ?? "");
  const isFirst = call !== undefined && positionals(call)[0]?.equals(string) === true;
  return (
    (isFirst && (isPatch || LOADS.test(calleeName(call)))) ||
    /^(logger|target)=/.test(call ? (string.parent?.text ?? "") : "") ||
    /^(pytest_plugins|INSTALLED_APPS|ROOT_URLCONF)$/.test(assignedName(collectionAround(string))?.text ?? "") ||
    stringText(string.previousNamedSibling) === "-m" ||
    field(string.parent, "value")?.text === "sys.modules"
  );
}

/** Whether the call's keywords name attributes of its first argument. */
export function patchesByKeyword(call: Node): boolean {
  return /\bpatch\.multiple$/.test(field(call, "function")?.text ?? "");
}
