import { homedir } from "node:os";
import path from "node:path";
import type { Manifest, Program } from "../../api/manifest.ts";
import type { Route } from "../../api/route.ts";
import { HspError, tailOf } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";
import { runCommand } from "../../os/commands.ts";
import { findExecutables, splitPath } from "../../os/platform.ts";
import { resolveProgram } from "../../routing/launches.ts";
import type { ToolCall } from "../../session/tool-call.ts";

const INSTALL_SECONDS = 1800;

export interface Recipe {
  name: string;
  route: Route;
  entry: Program;
  /** Nothing where the manifest has only a hint. */
  run: string[] | undefined;
  hint: string;
}

/** Runs the recipe of a server or checker, and says how it went. Call it only when the user has asked. */
export async function installServer(
  call: ToolCall,
  wanted: string,
  { onOutput }: { onOutput?(text: string): void } = {},
): Promise<string> {
  const { name, route, entry, run, hint } = recipeFor(call, wanted);
  if (!run) throw new HspError(`HSP has no recipe for ${name}. To install it: ${hint}`);
  const { variables } = call.workspace.setup.environment;
  // Away from the project, whose own npm, .npmrc or toolchain file must have no say in a global install.
  const { outside } = splitPath(variables, call.router.scopeOf(call.root).root);
  const [installer = "", ...args] = run;
  const [program] = findExecutables(installer, outside);
  if (!program)
    throw new HspError(
      `The recipe for ${name} needs ${installer}, which is not on PATH. Install that first, or: ${hint}`,
    );
  const env = { ...variables, PATH: outside.join(path.delimiter) };
  const options = { cwd: homedir(), env, signal: call.signal, seconds: INSTALL_SECONDS, onOutput };
  const finished = await runCommand([program, ...args], options);
  if (finished.status !== 0)
    throw new HspError(
      `Installing ${name} failed: ${installer} exited with status ${finished.status ?? "none"}.\n${tailOf(finished, 15)}`,
    );
  const { copies, lacks } = copiesOf(call, route, entry);
  if (copies[0]) return `Installed ${name}: ${copies[0].entry.command[0]}`;
  throw new HspError(
    `${installer} succeeded, but ${lacks ?? entry.command[0]} is still not found. Add the folder that ${installer} installs programs in to PATH.`,
  );
}

/** `wanted` names a server, a checker, or a route, which stands for the first server of its chain. */
export function recipeFor(call: ToolCall, wanted: string): Recipe {
  const all = call.table.routes.flatMap((route) => programsOf(route).map(([name, entry]) => ({ name, route, entry })));
  const found =
    all.find(({ name }) => name === wanted) ??
    all.find(({ name, route }) => route.id === wanted && route.chain[0] === name);
  if (!found) {
    const [near] = nearest(
      wanted,
      all.flatMap(({ name, route }) => [name, route.id]),
    );
    throw new HspError(
      `No server is named ${wanted}. ${near ? `Did you mean ${near}? ` : ""}\`hsp routes\` lists them.`,
      "usage",
    );
  }
  const { install, command } = found.entry;
  return { ...found, run: install?.run, hint: install?.hint ?? `put ${command[0]} on PATH` };
}

/** The installed copies of one of a route's programs, as seen from the agent's folder, whether or not it may start there. */
export function copiesOf(call: ToolCall, route: Route, entry: Program) {
  const unconditional = { ...entry, runsProjectCode: false, needsTrust: false, withheld: undefined };
  return resolveProgram<Program>(unconditional, call.router.siteOf(path.join(call.root, "file"), route));
}

/** A route's servers and checkers that are not disabled, by name. */
export function programsOf({ servers, checkers = {} }: Manifest): [string, Program][] {
  return [...Object.entries(servers), ...Object.entries(checkers)].filter(([, entry]) => !entry.disabled);
}
