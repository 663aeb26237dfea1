import { createHash } from "node:crypto";

/** OpenCode gives an MCP server nothing that names a call, so its plugin and the server both make an id from the call itself. */
export function idOfCall(tool: string, args: Record<string, unknown>): string {
  return createHash("sha256")
    .update(JSON.stringify([tool, args]))
    .digest("hex")
    .slice(0, 32);
}
