import path from "node:path";
import type { Context } from "../../api/context.ts";
import type { DependentsFinder } from "../../api/define-route.ts";
import { newErrors } from "../../impact/new-errors.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { changesSince } from "./changes.ts";
import { forCall } from "./for-call.ts";

/** `ctx.impact`. What depends on what is for routes/dependents.ts to read. */
export function impactContext(call: ToolCall): Context["impact"] {
  const finder = () => call.table.loadModule("dependents") as Promise<DependentsFinder>;
  return {
    changes: forCall(call, changesSince),
    dependents: async (changes, reach = "direct") => (await finder()).dependentsOf(call.context, changes, reach),
    touchedNames: async (changes) => (await finder()).touchedNames(call.context, changes),
    imports(folder, gone = []) {
      const { root } = call.router.scopeOf(folder);
      const { routes } = call.router.tableOf(root);
      const read = async () => (await finder()).importGraph(call.context, root, routes, gone);
      return call.once(`imports ${root} ${gone}`, read);
    },
    // A package's entry file is imported by its folder's name.
    moduleNames(file) {
      const stem = path.basename(file).replace(/(?<=.)\..*/, "");
      const isEntry = call.router.routeOf(file)?.conventions?.entryNames?.includes(stem);
      return [isEntry ? path.basename(path.dirname(file)) : stem];
    },
    newErrors,
  };
}
