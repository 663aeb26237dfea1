import path from "node:path";
import which from "which";
import { HspError, messageOf } from "../../model/errors.ts";
import { groupBy } from "../../model/lists.ts";
import { writeAtomically } from "../../os/atomic-write.ts";
import { realPath } from "../../os/disk.ts";
import type { Workspace } from "../../session/tool-call.ts";
import { type ConfigFilePlan, planFile, showSettings } from "./files.ts";
import { HOSTS } from "./hosts.ts";
import type { InitTarget } from "./target.ts";

export interface InitOptions {
  project?: boolean;
  /** In place of the file that holds the host's MCP servers. */
  file?: string;
  dryRun?: boolean;
}

/** Adds HSP to a host's config, and says what it added. If one file cannot be extended, none is written. */
export function initHost(workspace: Workspace, host: keyof typeof HOSTS, options: InitOptions): string {
  const { installation, environment } = workspace.setup;
  const { files, next } = HOSTS[host]({
    root: installation.root,
    hsp: launcher(installation.root),
    project: options.project ? path.resolve(environment.root ?? ".") : undefined,
    variables: environment.variables,
    routes: workspace.table.routes,
  });
  const wanted = Object.entries(files).map(([file, settings], index) => ({
    file: index === 0 && options.file ? path.resolve(options.file) : file,
    settings,
  }));
  // Two plans for one file would overwrite each other.
  const plans = [...groupBy(wanted, ({ file }) => realPath(file))].map(([real, parts]) =>
    planFile(
      parts[0]?.file ?? real,
      parts.flatMap(({ settings }) => settings),
    ),
  );
  const lacking = plans.filter(({ added }) => added.length > 0);
  if (!options.dryRun) for (const plan of lacking) write(plan);
  const verb = options.dryRun ? "Would add to" : "Added to";
  return [
    ...plans.map((plan) =>
      lacking.includes(plan)
        ? `${verb} ${plan.file}:\n${showSettings(plan)}\n`
        : `${plan.file} already has HSP's entries.`,
    ),
    lacking.length === 0 || options.dryRun ? "Nothing was written." : next,
  ].join("\n");
}

/** The bare command outlasts an update or a move, but only if it is this HSP and not one that npx put on PATH for one run. */
function launcher(root: string): InitTarget["hsp"] {
  const script = path.join(root, "bin", "hsp.cjs");
  const found = which.sync("hsp", { nothrow: true });
  return found && realPath(found) === script && !found.includes("node_modules") ? ["hsp"] : ["node", script];
}

function write({ file, text }: ConfigFilePlan): void {
  try {
    writeAtomically(file, text, { shared: true, fsync: true });
  } catch (error) {
    throw new HspError(
      `${file} cannot be written: ${messageOf(error)}. With --dry-run this shows what to add by hand.`,
    );
  }
}
