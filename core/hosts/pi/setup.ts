import { homedir } from "node:os";
import path from "node:path";
import type { HostSetup, InitTarget } from "../init/target.ts";

/** What the config files of pi must hold. */
export function piSetup({ root, project, variables }: InitTarget): HostSetup {
  const own = variables.PI_CODING_AGENT_DIR || path.join(homedir(), ".pi", "agent");
  const folder = project ? path.join(project, ".pi") : own;
  const isOurs = (item: unknown) => typeof item === "string" && path.resolve(folder, item) === root;
  return {
    files: { [path.join(folder, "settings.json")]: [{ at: ["packages"], value: root, isOurs }] },
    next: "Start pi, or run /reload in it.",
  };
}
