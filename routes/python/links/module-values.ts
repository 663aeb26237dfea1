import path from "node:path";
import type { Node } from "web-tree-sitter";
import { moduleOf } from "../modules.ts";
import { importOf, isBinding } from "../reading/bindings.ts";
import { calleeName, callTaking, expressionOf, positionals, receiverOf, stringText } from "../reading/nodes.ts";
import { fileOfNode, gather, ownNodes } from "../reading/program.ts";
import type { Subject } from "./subject.ts";

/** These take a module without keeping it. */
const INSPECTS = /^(object|[gs]etattr|hasattr|delattr|reload|multiple|spy|testmod|DocTestSuite|print)$/;

const LOADS_MODULE = /\b(import_module|__import__|importorskip|module_from_spec|sys\.modules)\b/;

/** Whether a variable of unknown type could hold a module that has the symbol: one is used as a value, or loaded by name. */
export async function isModulePassedAround(subject: Subject, at: Node): Promise<boolean> {
  const { program, values, origin } = subject;
  const names = moduleNames(subject);
  if (LOADS_MODULE.test(at.tree.rootNode.text)) return true;
  return program.once("module passed around", async () => {
    const roots = await program.rootsSpelling(names, origin);

    if (
      roots.some(({ text }) =>
        text.split("\n").some((line) => LOADS_MODULE.test(line) && names.some((one) => line.includes(one))),
      )
    )
      return true;
    const spellings = await gather(names, (one) => program.spellings(one, origin));
    const aliases = spellings.flatMap((one) =>
      one.parent?.parent?.type === "aliased_import" ? (one.parent.nextNamedSibling?.text ?? []) : [],
    );
    const all = [...spellings, ...(await gather([...new Set(aliases)], (one) => program.spellings(one, origin)))];
    const asValues = all
      .filter((one) => !importOf(one) && !isBinding(one))
      .map(expressionOf)
      .filter((one) => {
        const isReceiver = receiverOf(one.parent ?? undefined)?.equals(one) || one.parent?.type === "call";
        const call = callTaking(one);
        const [, attribute] = call ? positionals(call) : [];
        const isInspected = INSPECTS.test(calleeName(call)) && (!attribute || stringText(attribute) !== undefined);
        return !isReceiver && !isInspected;
      });
    const modules = ownNodes(await gather(asValues, (one) => values.of(one)), "module");
    return modules.some((module) => names.includes(path.basename(moduleOf(fileOfNode(module)))));
  });
}

/** The last names of the modules that declare the symbol, or are packages that pass it on. */
export function moduleNames({ account }: Subject): string[] {
  const passers = account.uses.filter(({ path: file }) => file.endsWith("__init__.py"));
  return [...new Set([...account.declarations, ...passers].map((one) => path.basename(moduleOf(one.path))))];
}
