import path from "node:path";
import type { DependentsFinder } from "../api/define-route.ts";
import type { Reach, TextChange } from "../api/impact.ts";
import type { ImportGraph } from "../api/imports.ts";
import type { ToolCall } from "../session/tool-call.ts";

export async function dependentsOf(call: ToolCall, changes: TextChange[], reach: Reach = "direct"): Promise<string[]> {
  return (await finder(call)).dependentsOf(call.context, changes, reach);
}

export async function touchedNames(call: ToolCall, changes: TextChange[]): Promise<string[]> {
  return (await finder(call)).touchedNames(call.context, changes);
}

export function importGraph(call: ToolCall, folder: string, gone: string[] = []): Promise<ImportGraph> {
  const { root } = call.router.scopeOf(folder);
  const { routes } = call.router.tableOf(root);
  return call.once(`imports ${root} ${gone}`, async () =>
    (await finder(call)).importGraph(call.context, root, routes, gone),
  );
}

/** A package's entry file is imported by its folder's name. */
export function moduleNames(call: ToolCall, file: string): string[] {
  const stem = path.basename(file).replace(/(?<=.)\..*/, "");
  return [
    call.router.routeOf(file)?.conventions?.entryNames?.includes(stem) ? path.basename(path.dirname(file)) : stem,
  ];
}

function finder(call: ToolCall): Promise<DependentsFinder> {
  return call.table.loadModule("dependents") as Promise<DependentsFinder>;
}
