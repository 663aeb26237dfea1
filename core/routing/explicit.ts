import path from "node:path";
import { needsTrust, type ServerEntry } from "../api/manifest.ts";
import type { Route } from "../api/route.ts";
import type { Environment } from "../config/environment.ts";
import { programName } from "../model/paths.ts";

export interface NamedServer {
  name: string;
  entry: ServerEntry;
}

/**
 * The part of the explicit chain that serves a route's files. A server that manifests know keeps its settings, and
 * is not sent other languages; an unknown one is sent everything.
 */
export function explicitServers(route: Route, routes: Route[], environment: Environment): NamedServer[] {
  return environment.servers.flatMap((command) => {
    const server = identify(replaced(command, environment), route);
    const foreign = !server.known && routes.some((other) => identify(server.entry.command, other).known);
    return foreign ? [] : server;
  });
}

/** Applies LSP_REPLACE to one of a route's own servers. */
export function replaceServer(server: NamedServer, route: Route, environment: Environment): NamedServer {
  const replacement = environment.replace[server.name] ?? environment.replace[nameOf(server.entry.command)];
  if (!replacement) return server;
  const other = identify(replacement, route);
  if (other.known && replacement.length === 1)
    return {
      ...other,
      entry: { ...other.entry, command: [...replacement, ...(route.servers[other.name]?.command.slice(1) ?? [])] },
    };
  return other.known || replacement.length > 1
    ? other
    : { ...other, entry: { ...other.entry, command: [...replacement, ...server.entry.command.slice(1)] } };
}

/** Whether a name from LSP_PREFER or a manifest's `prefer` means this server. */
export function isCalled({ name, entry }: NamedServer, wanted: string, environment: Environment): boolean {
  return [name, nameOf(entry.command)].includes(nameOf(replaced([wanted], environment)));
}

function replaced(command: string[], { replace }: Environment): string[] {
  const replacement = replace[command[0] ?? ""] ?? replace[nameOf(command)];
  return !replacement ? command : replacement.length > 1 ? replacement : [...replacement, ...command.slice(1)];
}

function identify(command: string[], route: Route): NamedServer & { known: boolean } {
  const program = nameOf(command);
  const [name, entry] =
    Object.entries(route.servers).find(([key, server]) => key === program || nameOf(server.command) === program) ?? [];
  // A program that no manifest knows may be a wrapper around one of the route's, without its safe settings.
  const mayBuild = Object.values(route.servers).some((server) => needsTrust(server) || server.untrusted);
  if (!name || !entry) return { name: program, entry: { command, needsTrust: mayBuild }, known: false };
  // A bare name means the server as its manifest runs it; a path means that very program.
  const [first = "", ...args] = command;
  const bare = path.basename(first) === first;
  const [ownProgram = first, ...ownArgs] = entry.command;
  const merged = [
    bare ? ownProgram : first,
    ...(args.length === 0 ? ownArgs : [...args, ...ownArgs.filter((arg) => isUnsetOption(arg, args))]),
  ];
  return {
    name,
    entry: { ...entry, command: merged, bundled: bare ? entry.bundled : undefined, disabled: false, when: undefined },
    known: true,
  };
}

/** A manifest's `--name=value` options are settings, which an explicit command keeps unless it sets them itself. */
function isUnsetOption(arg: string, given: string[]): boolean {
  const [option] = /^--[^=]+=/.exec(arg) ?? [];
  return option !== undefined && !given.some((other) => other.startsWith(option));
}

function nameOf([program = ""]: string[]): string {
  return programName(program);
}
