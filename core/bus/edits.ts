import path from "node:path";
import { messageOf } from "../model/errors.ts";
import { groupBy } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import { statOf } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { Bus } from "./client.ts";
import { requiresTicket } from "./settings.ts";

const MAX_SUGGESTED_FILES = 10;

export interface EditEvent {
  kind: "stage" | "discard" | "confirm" | "undo";
  /** The stage's id. */
  stage: string;
  /** What it does, such as `rename total to sum`. */
  message: string;
  files: string[];
  symbols: string[];
}

/** Tells the bus of a staged or applied edit. It never fails the call. */
export async function announceEdit(call: ToolCall, { kind, stage, message, files, symbols }: EditEvent): Promise<void> {
  try {
    for (const { bus, paths } of busesOf(call, files))
      await bus.visit({ drafts: [{ kind, ref: stage, message: message.slice(0, 200), files: paths, symbols }] });
  } catch (error) {
    call.notes.add(`other agents were not told of this: ${messageOf(error)}`);
  }
}

/** Why the agent may not edit these files, if the user requires tickets and it holds none. */
export async function editDenial(call: ToolCall, files: string[]): Promise<string | undefined> {
  if (!requiresTicket(call.workspace.setup.environment) || busesOf(call, files).length === 0) return undefined;
  const bus = new Bus(call);
  if ((await bus.visit()).ticket.length > 0) return undefined;
  const own = files.filter((file) => isInside(bus.site.root, file)).map((file) => call.display(file));
  const named = own.length > 0 && own.length <= MAX_SUGGESTED_FILES ? own.join(",") : undefined;
  const args = JSON.stringify({ action: "ticket", message: "<what you are working on>", files: named });
  return `Edits here need a ticket (HSP_REQUIRE_TICKET_FOR_EDITS), and you hold none. Call lsp_log ${args}, or run \`hsp log ticket --message "<what you are working on>"\`. Then edit again.`;
}

/** Sorts files by the bus that they belong on, and spells them as it does. */
export function busesOf(call: ToolCall, files: string[]): { bus: Bus; paths: string[] }[] {
  return [...groupBy(files, (file) => call.router.scopeOf(path.dirname(file)).root)].flatMap(([root, group]) => {
    const bus = busAt(call, root);
    return bus ? { bus, paths: group.map((file) => bus.spell(file)) } : [];
  });
}

/** The bus of the worktree around a folder. A scratch folder outside every project has none. */
export function busAt(call: ToolCall, folder: string): Bus | undefined {
  const home = new Bus(call);
  const { root } = call.router.scopeOf(folder);
  if (root === home.site.root) return home;
  const other = new Bus(call, root);
  // A submodule is part of the worktree around it.
  if (other.site.repository !== home.site.repository && isInside(home.site.root, root)) return home;
  return call.scopes.some((scope) => scope.root === root) || statOf(path.join(root, ".git")) ? other : undefined;
}
