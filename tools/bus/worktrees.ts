import path from "node:path";
import { type Context, groupBy, isInside } from "../../core/api/index.ts";
import { Bus } from "./bus.ts";
import { requiresTicket } from "./settings.ts";

const MAX_SUGGESTED_FILES = 10;

/** Why the agent may not edit these files, if the user requires tickets and it holds none. */
export async function editDenial(ctx: Context, files: string[]): Promise<string | undefined> {
  if (!requiresTicket(ctx.system) || busesOf(ctx, files).length === 0) return undefined;
  const bus = new Bus(ctx);
  if ((await bus.visit()).ticket.length > 0) return undefined;
  const own = files.filter((file) => isInside(bus.location.root, file)).map((file) => ctx.display(file));
  const named = own.length > 0 && own.length <= MAX_SUGGESTED_FILES ? own.join(",") : undefined;
  const args = JSON.stringify({ action: "ticket", message: "<what you are working on>", files: named });
  return `Edits here need a ticket (HSP_REQUIRE_TICKET_FOR_EDITS), and you hold none. Call lsp_log ${args}, or run \`hsp log ticket --message "<what you are working on>"\`. Then edit again.`;
}

/** Sorts files by the bus that they belong on, and spells them as it does. */
export function busesOf(ctx: Context, files: string[]): { bus: Bus; paths: string[] }[] {
  return [...groupBy(files, (file) => ctx.files.checkout(path.dirname(file)))].flatMap(([root, group]) => {
    const bus = busAt(ctx, root);
    return bus ? { bus, paths: group.map((file) => bus.spell(file)) } : [];
  });
}

/** The bus of the worktree around a folder. A scratch folder outside every project has none. */
export function busAt(ctx: Context, folder: string): Bus | undefined {
  const home = new Bus(ctx);
  const root = ctx.files.checkout(folder);
  if (root === home.location.root) return home;
  const other = new Bus(ctx, root);
  // A clone in an ignored folder is no other agent's worktree.
  if (other.location.repository !== home.location.repository && isInside(home.location.root, root)) return home;
  return ctx.files.roots().some((own) => ctx.files.checkout(own) === root) || ctx.system.stat(path.join(root, ".git"))
    ? other
    : undefined;
}
