import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Route } from "../../api/route.ts";
import type { ManifestSource } from "../../config/layers.ts";
import { validator } from "../../config/validation.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import { groupBy, uniqueBy } from "../../model/lists.ts";
import type { RouteTable } from "../../routing/table.ts";

/** One server in an lsp-client.json. */
interface Entry {
  id: string;
  file: string;
  command?: string[];
  extensions?: string[];
  disabled?: boolean;
  priority?: number;
  env?: Record<string, string>;
  initialization?: object;
  requestTimeoutMs?: number;
  initTimeoutMs?: number;
}

const words = { type: "array", minItems: 1, items: { type: "string", minLength: 1 } };
const milliseconds = { type: "number", exclusiveMinimum: 0 };
const validateEntry = validator({
  type: "object",
  properties: {
    command: words,
    extensions: { ...words, items: { type: "string", pattern: "^[\\w.+-]+$" } },
    disabled: { type: "boolean" },
    priority: { type: "number" },
    env: { type: "object", additionalProperties: { type: "string" } },
    initialization: { type: "object" },
    requestTimeoutMs: milliseconds,
    initTimeoutMs: milliseconds,
  },
});

/** The servers that pi's lsp-client.json files name, as patches to the routes, with what could not be used. */
export function piServers({ folder, trusted }: { folder: string; trusted: boolean }, table: RouteTable) {
  const [own = "", users = ""] = [folder, homedir()].map((base) => path.join(base, ".pi", "lsp-client.json"));
  const problems: string[] = [];
  const offered = own === users ? [] : readEntries(own, problems);
  if (!trusted && offered.length > 0) problems.push(`${own} is not used until you run \`hsp trust\` in this project.`);
  const entries = uniqueBy([...(trusted ? offered : []), ...readEntries(users, problems)], ({ id }) => id);
  const placed = entries.flatMap((entry) => routesFor(entry, table).map((route) => ({ entry, route })));
  const manifests = [...groupBy(placed, ({ route }) => route)].map(([route, group]) =>
    manifestOf(
      route,
      group.map(({ entry }) => entry),
    ),
  );
  return { manifests, files: [own, users], problems };
}

function readEntries(file: string, problems: string[]): Entry[] {
  let servers: Record<string, unknown>;
  try {
    servers = JSON.parse(new TextDecoder().decode(readFileSync(file))).lsp;
    if (!servers || typeof servers !== "object" || Array.isArray(servers)) throw new Error('"lsp" must be an object');
  } catch (error) {
    if (codeOf(error) !== "ENOENT") problems.push(`${file} is not used: ${messageOf(error)}`);
    return [];
  }
  const entries = Object.entries(servers).flatMap(([id, value]) => {
    const entry = { ...(value as object), id, file } as Entry;
    const faults = validateEntry(value).map((fault) => `${fault.path.join(".")} ${fault.message}`.trim());
    if (faults.length === 0 && !entry.disabled && !(entry.command && entry.extensions))
      faults.push("it needs command and extensions");
    if (faults.length > 0) problems.push(`${file}: ${id} is not used: ${faults.join("; ")}`);
    return faults.length > 0 ? [] : [entry];
  });
  return entries.sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
}

/** A route, or an extension that none claims. An entry that disables names a server or a whole route. */
function routesFor({ id, disabled, extensions = [] }: Entry, table: RouteTable): (Route | string)[] {
  if (disabled) return table.routes.filter((route) => route.id === id || Object.hasOwn(route.servers, id));
  const claiming = (extension: string) =>
    table.claiming(extension.startsWith(".") ? `file${extension}` : extension).find((route) => !route.needsMarker);
  return [...new Set(extensions.map((extension) => claiming(extension) ?? extension))];
}

function manifestOf(route: Route | string, entries: Entry[]): ManifestSource {
  const known = typeof route === "string" ? undefined : route;
  // A program that the route knows keeps what the route says about its quirks.
  const nameOf = ({ id, command = [] }: Entry) =>
    Object.entries(known?.servers ?? {}).find(
      ([, server]) => server.command[0] === path.basename(command[0] ?? ""),
    )?.[0] ?? id;
  const enabled = uniqueBy(
    entries.filter(({ disabled }) => !disabled),
    nameOf,
  );
  const disabled = Object.keys(known?.servers ?? {}).filter((name) =>
    entries.some((entry) => entry.disabled && [name, known?.id].includes(entry.id)),
  );
  const patch = {
    chain: [...new Set([...enabled.map(nameOf), ...(known?.chain ?? [])])],
    servers: Object.fromEntries([
      ...disabled.map((name) => [name, { disabled: true }]),
      ...enabled.map((entry) => [nameOf(entry), serverOf(entry)]),
    ]),
  };
  const file = entries[0]?.file ?? "";
  if (typeof route !== "string") return { name: route.id, file, data: patch };
  const language = route.replace(/^\./, "");
  const files = { [route.startsWith(".") ? `*${route}` : route]: language };
  const name = `pi-${language.toLowerCase().replace(/\W/g, "-")}`;
  return { name, file, data: { schemaVersion: 1, language, files, ...patch } };
}

function serverOf({ command, env, initialization, requestTimeoutMs, initTimeoutMs }: Entry): object {
  return {
    command,
    ...(env && { env }),
    ...(initialization && { initializationOptions: initialization }),
    timeouts: {
      ...(requestTimeoutMs && { request: requestTimeoutMs / 1000 }),
      ...(initTimeoutMs && { start: initTimeoutMs / 1000 }),
    },
  };
}
