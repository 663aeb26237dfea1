import { dirname } from "node:path";
import { type Context, defineTool, describeBroker, describeServer, isFolder } from "../core/api/index.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Show the running language servers, add a workspace root, or warm, restart or stop servers. Servers start and recover by themselves.",
  effect: "stage",
  input: {
    type: "object",
    properties: {
      action: { type: "string", enum: ["status", "add", "warm", "restart", "stop"], default: "status" },
      path: { type: "string", description: "Folder; default: the workspace" },
      server: { type: "string", description: "Only this server" },
    },
  },
  async run({ action, path, server }, ctx) {
    if (action === "add" && !path) throw ctx.error("add needs path, the folder to add as a workspace root.", "usage");
    const named = path ? await ctx.path(path) : undefined;
    const folder = named && (isFolder(named) ? named : dirname(named));
    const roots = [...ctx.agent.roots, ...ctx.agent.added];
    if (action === "status")
      return [...roots.map((root) => `workspace ${root}`), ...(await describeBroker(ctx.broker))].join("\n");
    if (action === "add") return add(ctx, folder ?? ctx.root);
    if (action === "warm") {
      const lines = await ctx.warm(folder ?? ctx.root, server || undefined);
      if (lines.length === 0)
        throw ctx.error(
          `No server${server ? ` named ${server}` : ""} could be started for the files in ${folder ?? ctx.root}.`,
        );
      return lines.join("\n");
    }
    const params = { under: folder ? [folder] : roots, server: server || undefined, restart: action === "restart" };
    const servers = (await ctx.broker.isRunning())
      ? await ctx.broker.write("pool/stop", params, { signal: ctx.signal })
      : [];
    if (servers.length > 0) return servers.flatMap(describeServer).join("\n");
    return `No server${server ? ` named ${server}` : ""} is running for ${params.under.join(", ")}. The next call that needs one starts it.`;
  },
});

function add(ctx: Context, folder: string): string {
  const { agent } = ctx;
  if (![...agent.roots, ...agent.added].includes(folder)) agent.added.push(folder);
  ctx.edits.grantRoot(folder);
  return [...agent.roots, ...agent.added].map((root) => `workspace ${root}`).join("\n");
}
