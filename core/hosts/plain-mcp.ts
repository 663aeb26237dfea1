import path from "node:path";
import { type HostSetup, type InitTarget, serverOf } from "./init/target.ts";

/** What the config files of any MCP client must hold. */
export function mcpSetup({ hsp, project }: InitTarget): HostSetup {
  return {
    files: { [path.resolve(project ?? ".", ".mcp.json")]: [{ at: ["mcpServers", "hsp"], value: serverOf(hsp) }] },
    next: "Start the client anew. For one that reads another file, give it with --file.",
  };
}
