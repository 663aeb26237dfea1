import { homedir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { statOf } from "../os/disk.ts";
import type { HostSetup, InitTarget } from "./init/target.ts";

/** What the config files of OpenCode must hold. */
export function opencodeSetup({ root, hsp, project, variables }: InitTarget): HostSetup {
  const folder = project ?? path.join(variables.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "opencode");
  const commented = path.join(folder, "opencode.jsonc");
  const plugin = pathToFileURL(path.join(root, "hooks", "opencode.ts")).href;
  return {
    files: {
      [statOf(commented) ? commented : path.join(folder, "opencode.json")]: [
        { at: ["mcp", "hsp"], value: { type: "local", command: [...hsp, "mcp"], timeout: 600_000 } },
        { at: ["plugin"], value: plugin, isOurs: (item) => String(item).endsWith("/hooks/opencode.ts") },
      ],
    },
    next: "Start OpenCode anew.",
  };
}

/** OpenCode gives an MCP server nothing that names a call, so the server and hooks/opencode.ts both name it by its content. */
export function idOfCall(tool: string, args: Record<string, unknown>): string {
  return JSON.stringify([tool, args]);
}
