import path from "node:path";
import { HOST_NAMES, type HostName, isInstalled, setupOf } from "../../hosts/init/hosts.ts";
import { applyPlan, describePlan, type InitRequest, planHost } from "../../hosts/init/init.ts";
import { HspError, messageOf } from "../../model/errors.ts";
import { statOf } from "../../os/disk.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { print } from "../terminal.ts";
import { confirm } from "./consent.ts";
import { inspect } from "./inspection.ts";
import { trust } from "./trust.ts";

export interface InitOptions {
  project?: boolean;
  file?: string;
  dryRun?: boolean;
  remove?: boolean;
  yes?: boolean;
}

const say = (...lines: string[]) => print(process.stdout, lines.join("\n"));

/** `hsp init`: adds HSP to a host's config or takes it out, and says what it did. Returns the exit status. */
export async function init(runtime: Runtime, host: HostName | undefined, options: InitOptions): Promise<number> {
  const { workspace, setup } = runtime;
  const folder = path.resolve(setup.environment.root ?? ".");
  const file = options.file && path.resolve(options.file);
  const request = { project: options.project ? folder : undefined, file, remove: options.remove };
  if (!host) {
    if (file) throw new HspError("--file needs a host, as in: hsp init mcp --file client.json", "usage");
    const status = await initInstalled(runtime, request, options);
    if (!options.remove) await offerTrust(runtime, folder, options);
    return status;
  }
  const plan = planHost(workspace, host, request);
  const writes = plan.changes.length > 0 && !options.dryRun;
  if (writes) applyPlan(workspace, plan, request);
  say(...describePlan(plan, writes), writes ? plan.next : "Nothing was written.");
  return 0;
}

/** Shows each host's changes, and makes those that the user agrees to. One broken config does not stop the rest. */
async function initInstalled({ workspace }: Runtime, request: InitRequest, options: InitOptions): Promise<number> {
  // A plain client's file is the project's, also when the user's config is meant.
  const hosts = HOST_NAMES.filter((host) =>
    request.remove ? host !== "mcp" : isInstalled(setupOf(workspace, host, request)),
  );
  if (!request.remove)
    say(
      hosts.length > 0
        ? `Found ${hosts.join(", ")}.`
        : `Found no agent host. Name one: hsp init ${HOST_NAMES.join("|")}`,
    );
  let [status, written, offered] = [0, 0, 0];
  for (const host of hosts) {
    try {
      const plan = planHost(workspace, host, request);
      const { hasHsp } = request.remove ? {} : setupOf(workspace, host, request);
      if (hasHsp || plan.changes.length === 0) {
        if (!request.remove) say(`\n${host} needs nothing: ${hasHsp ?? "it has HSP's entries"}.`);
        continue;
      }
      offered++;
      const writesNow = options.yes === true && !options.dryRun;
      if (writesNow) applyPlan(workspace, plan, request);
      say(`\n${host}`, ...describePlan(plan, writesNow));
      if (!writesNow) {
        if (!canAsk(options) || !(await confirm(`Change the config of ${host}?`))) continue;
        // The host may have written its config while the user was reading.
        applyPlan(workspace, planHost(workspace, host, request), request);
      }
      written++;
      say(plan.next);
    } catch (error) {
      print(process.stderr, `hsp: ${host}: ${messageOf(error)}`);
      status = 1;
    }
  }
  if (request.remove && offered === 0 && status === 0) say("No host's config has HSP's entries.");
  if (written === 0)
    say(
      `\nNothing was written.${offered > 0 && !canAsk(options) ? " To do all this, add --yes, or name a host." : ""}`,
    );
  return status;
}

/** `--yes` is about the hosts' files, and never grants trust. */
async function offerTrust({ setup }: Runtime, folder: string, options: InitOptions): Promise<void> {
  await inspect(setup, folder, async (newCall) => {
    const call = newCall();
    const project = call.router.setupOf(call.root);
    if (project.trust.state === "trusted" || !statOf(path.join(project.folder, ".git"))) return;
    say("");
    if (canAsk(options) && !options.yes) await trust(call, false);
    else say(`${project.folder} is not trusted, so servers that run its code do not start. \`hsp trust\` allows them.`);
  });
}

function canAsk({ dryRun }: InitOptions): boolean {
  return process.stdin.isTTY && !dryRun;
}
