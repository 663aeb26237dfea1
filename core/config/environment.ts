import { homedir } from "node:os";
import path from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import type { Variables } from "../api/manifest.ts";
import { commaList } from "../model/lists.ts";
import { globList, switchValue } from "../model/settings.ts";
import { socketAddress } from "../os/platform.ts";

/** HSP's environment variables, parsed. docs/configuration.md describes each. */
export interface Environment {
  variables: Variables;
  root: string | undefined;
  /** Nothing for all. */
  tools: string[] | undefined;
  excludedTools: string[];
  /** The explicit chain, as commands with their arguments. */
  servers: string[][];
  /** Method to command. */
  prefer: Record<string, string>;
  /** Command to the command, with any arguments, that takes its place. */
  replace: Record<string, string[]>;
  router: boolean;
  route: string | undefined;
  projectMarkers: string[];
  warmupPatterns: string[];
  warmupMaxFiles: number;
  probe: boolean;
  readMs: number;
  broker: {
    mode: "auto" | "on" | "off";
    socket: string | undefined;
    logFile: string;
    idleMs: number;
    memoryBytes: number;
  };
  folders: { config: string; state: string; cache: string };
  /** Values that make no sense. Every call fails with these, since a guess could give another server's answers. */
  problems: string[];
}

export function readEnvironment(variables: Variables): Environment {
  const problems: string[] = [];
  const text = (name: string) => variables[name]?.trim() || undefined;
  const invalid = <T>(name: string, expected: string, fallback: T) => {
    problems.push(`${name} is "${text(name)}"; it must be ${expected}.`);
    return fallback;
  };
  const flag = (name: string, fallback: boolean) =>
    text(name) ? (switchValue(text(name)) ?? invalid(name, "on or off", fallback)) : fallback;
  const number = (name: string, fallback: number) => {
    const value = Number(text(name) ?? fallback);
    return Number.isFinite(value) && value >= 0 ? value : invalid(name, "a number from 0", fallback);
  };
  const pairs = (name: string, form: string) =>
    commaList(text(name)).flatMap((pair): [string, string][] => {
      const [, key, value] = /^([^=]+?)\s*=\s*(.+)$/.exec(pair) ?? [];
      return key && value ? [[key, value]] : invalid(name, `a comma list of ${form}`, []);
    });
  const file = (name: string) => text(name) && path.resolve(text(name) ?? "");
  const folder = (name: string, ...fallback: string[]) => {
    const base = text(name);
    return path.join(base && path.isAbsolute(base) ? base : path.join(homedir(), ...fallback), "hsp");
  };

  const folders = {
    config: folder("XDG_CONFIG_HOME", ".config"),
    state: folder("XDG_STATE_HOME", ".local", "state"),
    cache: folder("XDG_CACHE_HOME", ".cache"),
  };
  const shared = text("HSP_BROKER")?.toLowerCase() ?? "auto";
  const isShared = switchValue(shared);
  if (shared !== "auto" && isShared === undefined) invalid("HSP_BROKER", "auto, on or off", undefined);
  const mode = isShared === undefined ? "auto" : isShared ? "on" : "off";
  const tools = commaList(text("LSP_TOOLS"));
  const markers = globList(text("LSP_PROJECT_MARKERS"));
  return {
    variables,
    root: file("LSP_ROOT"),
    tools: tools.length === 0 || tools.includes("all") ? undefined : tools,
    excludedTools: [...commaList(text("LSP_EXCLUDE")), ...commaList(text("LSP_DISABLED_TOOLS"))],
    servers: explicitChain(text),
    prefer: Object.fromEntries(pairs("LSP_PREFER", "method=command")),
    replace: Object.fromEntries(
      pairs("LSP_REPLACE", "old=new").map(([old, command]) => [old, parseArgsStringToArgv(command)]),
    ),
    router: flag("HSP_ROUTER", true),
    route: text("HSP_ROUTE"),
    projectMarkers: markers.filter((marker) => marker !== ".git"),
    warmupPatterns: globList(text("LSP_WARMUP_PATTERNS")),
    warmupMaxFiles: number("LSP_WARMUP_MAX_FILES", 500),
    probe: flag("HSP_PROBE_CAPABILITIES", false),
    readMs: number("HSP_READ_BUDGET_MS", 12_000),
    broker: {
      mode,
      socket: text("HSP_BROKER_SOCKET") && socketAddress(text("HSP_BROKER_SOCKET") ?? ""),
      logFile: file("HSP_BROKER_LOG") ?? path.join(folders.state, "broker.log"),
      idleMs: number("HSP_BROKER_IDLE_TTL_SECONDS", 14_400) * 1000,
      memoryBytes: number("HSP_BROKER_MEMORY_MB", 0) * 2 ** 20,
    },
    folders,
    problems: [...new Set(problems)],
  };
}

function explicitChain(text: (name: string) => string | undefined): string[][] {
  const list = text("LSP_SERVERS");
  if (list)
    return (list.match(/(?:"[^"]*"|'[^']*'|[^;])+/g) ?? [])
      .map((line) => parseArgsStringToArgv(line))
      .filter((words) => words.length > 0);
  const prefixes = ["LSP", "LSP_FALLBACK", ...Array.from({ length: 19 }, (_, index) => `LSP_FALLBACK_${index + 2}`)];
  return prefixes.flatMap((prefix) => {
    const command = text(`${prefix}_COMMAND`);
    return command ? [[command, ...parseArgsStringToArgv(text(`${prefix}_ARGS`) ?? "")]] : [];
  });
}
