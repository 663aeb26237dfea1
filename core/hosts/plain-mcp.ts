import path from "node:path";
import { type HostSetup, type InitTarget, serverSetting } from "./init/target.ts";
import { vscodeServer } from "./vscode.ts";

/** A workspace's file, or the user's in any edition and profile. */
const READ_BY_VSCODE = /[\\/](\.vscode|User([\\/]profiles[\\/][^\\/]+)?)[\\/]mcp\.json$/;

/** What the config files of any MCP client must hold. */
export function mcpSetup({ hsp, project, file = path.resolve(project ?? ".", ".mcp.json") }: InitTarget): HostSetup {
  return {
    files: { [file]: READ_BY_VSCODE.test(file) ? vscodeServer(hsp) : [serverSetting("mcpServers", hsp)] },
    signs: { programs: [], files: [] },
    next: "Start the client anew. For one that reads another file, give it with --file.",
  };
}
