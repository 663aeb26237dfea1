import type { BrokerClient } from "../broker/client.ts";
import { messageOf } from "../model/errors.ts";
import { counted } from "../model/lists.ts";

/** The broker and its servers in words, for agents and people alike. It starts nothing. */
export async function describeBroker(broker: BrokerClient, { traffic = false } = {}): Promise<string[]> {
  try {
    if (!(await broker.isRunning())) return ["broker not running; the first call that needs a server starts it"];
  } catch (error) {
    return [`broker not reachable: ${messageOf(error)}`];
  }
  const { pid, socket, log, residentBytes, clients, servers, scopes } = await broker.read("pool/status", { traffic });
  const described = servers.length > 0 ? servers.flatMap(({ lines }) => lines) : ["no servers running"];
  if (traffic) return described;
  const where = socket
    ? `socket ${socket}`
    : `in this process${broker.fallbackReason ? `, not shared: ${broker.fallbackReason}` : ""}`;
  return [
    `broker pid ${pid} — ${Math.round(residentBytes / 2 ** 20)} MB — ${counted(clients.length, "client")} — ${where}`,
    `log ${log}`,
    ...scopes.map(
      ({ root, files, scanned }) =>
        `tree ${root} — ${counted(files, "file")}, ${scanned ? `scanned on each call: ${scanned}` : "watched"}`,
    ),
    ...described,
  ];
}
