import path from "node:path";
import type { Context } from "../../api/context.ts";
import { newErrors } from "../../impact/new-errors.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { changesSince } from "./changes.ts";
import { forCall, forContext } from "./for-call.ts";

/** `ctx.impact`. What depends on what is for routes/dependents.ts to read. */
export function impactContext(call: ToolCall): Context["impact"] {
  const finder = forContext(call, "dependents");
  return {
    changes: forCall(call, changesSince),
    dependents: finder((module) => module.dependents),
    touchedNames: finder((module) => module.touchedNames),
    imports(folder, gone = []) {
      const { root } = call.router.scopeOf(folder);
      const { routes } = call.router.tableOf(root);
      const read = finder((module) => module.importGraph);
      return call.once(`imports ${root} ${gone}`, () => read(root, routes, gone));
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
