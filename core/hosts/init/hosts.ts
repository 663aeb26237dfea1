import path from "node:path";
import { quote } from "shell-quote";
import which from "which";
import { realPath, statOf } from "../../os/disk.ts";
import { applicationData } from "../../os/platform.ts";
import type { Workspace } from "../../session/tool-call.ts";
import { claudeSetup } from "../claude.ts";
import { codexSetup } from "../codex.ts";
import { copilotSetup } from "../copilot.ts";
import { cursorSetup } from "../cursor.ts";
import { geminiSetup } from "../gemini.ts";
import { opencodeSetup } from "../opencode.ts";
import { piSetup } from "../pi/setup.ts";
import { mcpSetup } from "../plain-mcp.ts";
import { vscodeSetup } from "../vscode.ts";
import type { HostSetup, InitTarget } from "./target.ts";

const HOSTS = {
  claude: claudeSetup,
  codex: codexSetup,
  copilot: copilotSetup,
  cursor: cursorSetup,
  gemini: geminiSetup,
  opencode: opencodeSetup,
  pi: piSetup,
  vscode: vscodeSetup,
  mcp: mcpSetup,
};

export type HostName = keyof typeof HOSTS;

/** The hosts that `hsp init` can set up. */
export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

/** Whose config is meant: a project's, or else the user's. */
export type ConfigScope = Partial<Pick<InitTarget, "project" | "file">>;

export function setupOf({ setup, table }: Workspace, host: HostName, { project, file }: ConfigScope): HostSetup {
  const { root } = setup.installation;
  const { variables } = setup.environment;
  const hsp = launcher(root);
  // Forward slashes work in every shell. Some hosts deny a tool call whose hook fails, as it does once HSP has moved.
  const hookCommand = (kind: string, host: string) =>
    `${quote([...hsp.map((word) => word.replaceAll(path.sep, "/")), "hook", "stdin", kind, "--host", host])}; exit 0`;
  const target = { root, hsp, hookCommand, project, file, variables, routes: table.routes };
  return HOSTS[host]({ ...target, applicationData: applicationData(variables) });
}

/** It runs nothing. */
export function isInstalled({ signs }: HostSetup): boolean {
  return signs.files.some(statOf) || signs.programs.some((name) => which.sync(name, { nothrow: true }));
}

/** The bare command outlasts an update or a move, but only if it is this HSP and not one that npx put on PATH for one run. */
function launcher(root: string): InitTarget["hsp"] {
  const script = path.join(root, "bin", "hsp.cjs");
  const found = which.sync("hsp", { nothrow: true });
  return found && path.dirname(realPath(found)) === path.dirname(script) && !found.includes("node_modules")
    ? ["hsp"]
    : ["node", script];
}
