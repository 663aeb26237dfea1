import { homedir } from "node:os";
import path from "node:path";
import type { HostSetup, InitTarget } from "../init/target.ts";

/** What the config files of pi must hold. */
export function piSetup({ root, project, variables }: InitTarget): HostSetup {
  const own = variables.PI_CODING_AGENT_DIR || path.join(homedir(), ".pi", "agent");
  const folder = project ? path.join(project, ".pi") : own;
  // A copy that has moved can be known only by its folder's name.
  const isOurs = (item: unknown) =>
    typeof item === "string" &&
    (path.resolve(folder, item) === root || (path.isAbsolute(item) && /^hsp(-mcp)?$/.test(path.basename(item))));
  return {
    files: { [path.join(folder, "settings.json")]: [{ at: ["packages"], items: [root], isOurs }] },
    signs: { programs: ["pi"], files: [own] },
    next: "Start pi, or run /reload in it.",
  };
}
