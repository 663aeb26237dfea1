import { messageOf } from "../model/errors.ts";
import { counted } from "../model/lists.ts";
import type { BrokerClient } from "./client.ts";
import type { ServerStatus } from "./protocol.ts";

/** The broker and its servers in words, for agents and people alike. It starts nothing. */
export async function describeBroker(broker: BrokerClient, { traffic = false } = {}): Promise<string[]> {
  try {
    if (!(await broker.isRunning())) return ["broker not running; the first call that needs a server starts it"];
  } catch (error) {
    return [`broker not reachable: ${messageOf(error)}`];
  }
  const { pid, socket, log, residentBytes, clients, servers, scopes } = await broker.read("pool/status", { traffic });
  if (traffic) return servers.length > 0 ? servers.flatMap(describeTraffic) : ["no servers running"];
  const where = socket
    ? `socket ${socket}`
    : `in this process${broker.fallbackReason ? `, not shared: ${broker.fallbackReason}` : ""}`;
  return [
    `broker pid ${pid} — ${megabytes(residentBytes)} — ${counted(clients.length, "client")} — ${where}`,
    `log ${log}`,
    ...scopes.map(
      ({ root, files, scanned }) =>
        `tree ${root} — ${counted(files, "file")}, ${scanned ? `scanned on each call: ${scanned}` : "watched"}`,
    ),
    ...(servers.length > 0 ? servers.flatMap(describeServer) : ["no servers running"]),
  ];
}

export function describeServer(server: ServerStatus): string[] {
  const { name, root, state, pid } = server;
  const counts = Object.entries(server.requests).map(([method, count]) => `${method} ${count}`);
  const running = pid !== undefined && state !== "stopped";
  const details = {
    command: server.command.join(" "),
    environment: server.environment,
    [state === "failed" ? "failure" : "busy"]: server.detail.replace(/\s*\n\s*/g, " ").slice(0, 400),
    clients: server.clients.join(", "),
    answers: server.answers.join(", "),
    requests: counts.join(", "),
  };
  const facts = running
    ? [
        `pid ${pid}`,
        megabytes(server.residentBytes),
        counted(server.openDocuments, "open document"),
        `used ${Math.round((Date.now() - server.lastUse) / 1000)} s ago`,
      ]
    : [];
  return [
    [`server ${name}`, state, root, ...facts].join(" — "),
    ...(state === "stopped"
      ? []
      : Object.entries(details).flatMap(([label, text]) => (text ? `  ${label}: ${text}` : []))),
  ];
}

function describeTraffic({ name, root, state, traffic = [] }: ServerStatus): string[] {
  const clock = (time: number) => new Date(time).toISOString().slice(11, 23);
  return [
    `${name} — ${state} — ${root}`,
    ...traffic.map(({ time, method, result, ms }) => `  ${clock(time)} ${method} ${result} ${ms} ms`),
  ];
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MB`;
}
