import { dirname } from "node:path";
import { defineTool } from "../core/api/index.ts";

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
    const named = path ? await ctx.files.resolve(path) : undefined;
    const folder = named && (ctx.files.isFolder(named) ? named : dirname(named));
    const roots = ctx.files.roots();
    if (action === "status")
      return [...roots.map((root) => `workspace ${root}`), ...(await ctx.servers.describe())].join("\n");
    if (action === "add") {
      ctx.files.addRoot(folder ?? ctx.root);
      return ctx.files
        .roots()
        .map((root) => `workspace ${root}`)
        .join("\n");
    }
    if (action === "warm") {
      const lines = await ctx.servers.warm(folder ?? ctx.root, server || undefined);
      if (lines.length === 0)
        throw ctx.error(
          `No server${server ? ` named ${server}` : ""} could be started for the files in ${folder ?? ctx.root}.`,
        );
      return lines.join("\n");
    }
    const params = { under: folder ? [folder] : roots, server: server || undefined, restart: action === "restart" };
    const servers = await ctx.servers.stop(params);
    if (servers.length > 0) return servers.join("\n");
    return `No server${server ? ` named ${server}` : ""} is running for ${params.under.join(", ")}. The next call that needs one starts it.`;
  },
});
