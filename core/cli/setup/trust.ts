import path from "node:path";
import { needsTrust, type Program } from "../../api/manifest.ts";
import type { Route } from "../../api/route.ts";
import type { BrokerClient } from "../../broker/client.ts";
import type { ProjectSetup } from "../../config/projects.ts";
import type { Grants } from "../../config/trust.ts";
import { HspError } from "../../model/errors.ts";
import { someOf } from "../../model/lists.ts";
import { isInside, relativeTo, upwards } from "../../model/paths.ts";
import { isFolder, realPath, stampOf, statOf } from "../../os/disk.ts";
import { isExecutable, splitPath } from "../../os/platform.ts";
import { digestOf } from "../../os/setup/digests.ts";
import type { Grant } from "../../os/setup/grant-files.ts";
import { Stamps } from "../../os/stamps.ts";
import { localBinsIn } from "../../routing/launches.ts";
import { listFiles } from "../../session/file-arguments.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import type { Setup } from "../../session/workspace.ts";
import { print } from "../terminal.ts";
import { commandLine, confirm, visible } from "./consent.ts";
import { programsOf } from "./recipes.ts";

/** Shows what trusting the project would let run, and records the grant. Returns the exit status. */
export async function trust(call: ToolCall, yes: boolean): Promise<number> {
  const project = call.router.setupOf(call.root);
  const { routes } = call.workspace.tables.of(project.offered ?? project.layers);
  const files = await listFiles(call, project.folder);
  // All is hashed before it is shown, so that a change while the user reads is not covered.
  const grant: Grant = {
    version: 1,
    path: project.folder,
    files: project.digests(),
    programs: Object.fromEntries(
      ownPrograms(call, project.folder, routes, files).map((file) => [
        relativeTo(project.folder, file),
        { stamp: stampOf(statOf(file)), digest: digestOf(file) },
      ]),
    ),
  };
  const inUse = [...new Set(files.flatMap((file) => call.router.routeOf(file) ?? []))];
  print(process.stdout, describe(project, grant, routes, inUse).map(visible).join("\n"));
  if (!(await agrees("Trust this project?", yes, "run `hsp trust --yes`"))) return 1;
  call.workspace.setup.projects.grants.grant(grant);
  print(process.stdout, "Trusted. A change to what is listed needs `hsp trust` again; `hsp trust --revoke` undoes it.");
  return 0;
}

/** Also stops the project's servers, which may be running its code. */
export async function revoke(call: ToolCall, broker: BrokerClient): Promise<number> {
  const { projects } = call.workspace.setup;
  const { folder } = call.router.setupOf(call.root);
  const revoked = projects.grants.revoke(folder, "project");
  if (projects.at(folder).trust.state === "trusted") {
    print(process.stderr, `${folder} is a worktree of a trusted repository. Run \`hsp trust --revoke\` in that one.`);
    return 1;
  }
  if (revoked && (await broker.isRunning())) await broker.write("pool/stop", { under: [folder] });
  print(process.stdout, `${folder} ${revoked ? "is no longer trusted" : "was not trusted"}.`);
  return warnIfBuildsRun(projects.grants, folder);
}

/** Lets builds run in every project below a folder, or takes that back. Returns the exit status. */
export async function trustFolder(
  setup: Setup,
  given: string,
  options: { yes?: true; revoke?: true },
): Promise<number> {
  const { broker, projects } = setup;
  const folder = realPath(path.resolve(given));
  if (options.revoke) {
    const revoked = projects.grants.revoke(folder, "folder");
    if (revoked && (await broker.isRunning())) await broker.write("pool/stop", { under: [folder] });
    print(process.stdout, `${visible(folder)} ${revoked ? "is no longer" : "was not"} a trusted folder.`);
    return warnIfBuildsRun(projects.grants, folder);
  }
  if (!isFolder(folder)) throw new HspError(`${given} is not a folder. Check the path.`, "usage");
  print(
    process.stdout,
    `Trusting the folder ${visible(folder)} lets the build scripts, plugins and toolchains of every project below it run as you, also of those that you clone later.\nA project's .hsp/, config, packs and own copies of servers still need \`hsp trust\` in that project.`,
  );
  if (!(await agrees("Trust this folder?", options.yes === true, "add --yes"))) return 1;
  projects.grants.grant({ version: 1, path: folder, files: {}, programs: {} }, "folder");
  print(process.stdout, `Trusted. \`${commandLine(["hsp", "trust", "--revoke", "--folder", folder])}\` undoes it.`);
  return 0;
}

async function agrees(question: string, yes: boolean, otherWay: string): Promise<boolean> {
  if (yes || (process.stdin.isTTY && (await confirm(question)))) return true;
  print(process.stderr, `Nothing was recorded.${process.stdin.isTTY ? "" : ` To trust it, ${otherWay}.`}`);
  return false;
}

/** A revocation fails while a grant further up lets the builds run. */
function warnIfBuildsRun(grants: Grants, folder: string): number {
  const above = grants.buildsAllowedBy(folder);
  if (!above) return 0;
  const command = ["hsp", "trust", "--revoke", ...(grants.buildsAllowedBy(above) === above ? ["--folder"] : []), above];
  print(
    process.stderr,
    `Builds still run there, since ${visible(above)} is trusted. To stop them: ${commandLine(command)}`,
  );
  return 1;
}

/** All in the project's folders of binaries, since an agent's environment may name any, and all that commands name by path. */
function ownPrograms(call: ToolCall, top: string, routes: Route[], files: string[]): string[] {
  const parents = [...new Set([call.root, ...files.map((file) => path.dirname(file))])];
  const folders = [...new Set(parents.flatMap((folder) => [...upwards(folder, top)]))];
  const below = (names: string[]) =>
    [...new Set(names)].flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const bins = [
    ...folders.flatMap((folder) => routes.flatMap((route) => localBinsIn(folder, route))),
    ...splitPath(call.workspace.setup.environment.variables, top).inside,
  ];
  const named = routes
    .flatMap(programsOf)
    .map(([, { command }]) => (command[0] ?? "").replace(/^\$\{root\}/, "."))
    .filter((name) => path.basename(name) !== name && !path.isAbsolute(name));
  return [...new Set([...bins.flatMap((bin) => new Stamps().list(bin)), ...below(named)])].filter((file) => {
    const stats = statOf(file);
    return stats && isInside(top, file) && isExecutable(stats);
  });
}

function describe(project: ProjectSetup, grant: Grant, routes: Route[], inUse: Route[]): string[] {
  const { folder, trust, layers, offered } = project;
  const own = (offered ?? layers).filter(
    ({ kind, name }) => kind === "project" || (kind === "pack" && project.packs.includes(name)),
  );
  const shown = (file: string) => (isInside(folder, file) ? relativeTo(folder, file) : file);
  const commands = routes.flatMap((route) => {
    const patches = route.origins.filter(({ layer }) => own.some(({ name }) => name === layer));
    if (patches.length === 0) return [];
    return [
      ...patches.map(
        ({ file, keys }) =>
          `${shown(file)} ${keys.length > 0 ? `patches ${route.id}: ${keys.join(", ")}` : `adds ${route.language}`}`,
      ),
      ...programsOf(route).map(([name, entry]) => `  ${name}: ${launchLine(entry)}`),
    ];
  });
  const modules = own
    .flatMap((layer) => [...layer.tools, ...(layer.hooks ?? []), ...layer.routeModules])
    .map(({ file }) => shown(file));
  const wanted = new Set(routes.flatMap(programsOf).map(([, { command }]) => path.parse(command[0] ?? "").name));
  const programs = Object.keys(grant.programs);
  const used = programs.filter((file) => wanted.has(path.parse(file).name));
  const runners = inUse
    .flatMap(programsOf)
    .flatMap(([name, entry]) => (needsTrust(entry) || entry.needs || entry.untrusted ? name : []));
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    `Trusting ${folder} lets its code run as you, from agents' calls and from hooks.`,
    ...section("Changed since it was last trusted:", trust.changes),
    ...section("Routes, and the commands that they run:", commands),
    ...section("Modules that HSP imports:", modules),
    ...section("The project's own programs:", [
      ...used,
      ...(programs.length > used.length ? [`${programs.length - used.length} that no route names`] : []),
    ]),
    ...section("Servers and checkers that, where installed, load its build scripts, plugins or libraries:", [
      ...(runners.length > 0 ? [[...new Set(runners)].join(", ")] : []),
    ]),
    ...section(
      "Recorded by content:",
      Object.keys(grant.files).length > 0 ? [someOf(Object.keys(grant.files), 20)] : [],
    ),
  ];
}

function launchLine(entry: Program & { args?: string[]; stdinArgs?: string[] }): string {
  const { env = {}, command, bundled, args = [], stdinArgs = [], install } = entry;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const line = commandLine([...variables, ...command, ...args]);
  const more = stdinArgs.length > 0 ? `; for stdin: ${commandLine(stdinArgs)}` : "";
  return `${line}${bundled ? ` (from ${bundled.join(" or ")})` : ""}${more}${install?.run ? `; to install: ${commandLine(install.run)}` : ""}`;
}
