import { homedir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { statOf } from "../os/disk.ts";
import type { HostSetup, InitTarget } from "./init/target.ts";

/** What the config files of OpenCode must hold. */
export function opencodeSetup({ root, hsp, project, variables }: InitTarget): HostSetup {
  const own = path.join(variables.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "opencode");
  const folder = project ?? own;
  const commented = path.join(folder, "opencode.jsonc");
  const plugin = pathToFileURL(path.join(root, "hooks", "opencode.ts")).href;
  return {
    files: {
      [statOf(commented) ? commented : path.join(folder, "opencode.json")]: [
        { at: ["mcp", "hsp"], value: { type: "local", command: [...hsp, "mcp"], timeout: 600_000 } },
        { at: ["plugin"], items: [plugin], isOurs: (item) => String(item).endsWith("/hooks/opencode.ts") },
      ],
    },
    signs: { programs: ["opencode"], files: [own] },
    next: "Start OpenCode anew.",
  };
}
