import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import type { Servers } from "../../api/servers.ts";
import { locate, locateAll, pathOf } from "../../code/locations.ts";
import { PlaceSet } from "../../code/place-set.ts";
import { ask } from "../../code/requests.ts";
import { COMMAND_EDITS } from "../../lsp/replies.ts";
import { groupBy } from "../../model/lists.ts";
import type { NamedServer } from "../../routing/explicit.ts";
import { whyMissing } from "../../session/chain-requests.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { describeBroker } from "../broker-status.ts";
import { warmServers } from "../warm-up.ts";
import { forCall } from "./for-call.ts";

export function serversContext(call: ToolCall): Servers {
  const { broker } = call.workspace.setup;
  return {
    locate: forCall(call, locate),
    locateAll: forCall(call, locateAll),
    places: (given = []) => new PlaceSet(call, given),
    pathOf: forCall(call, pathOf),
    async of(file, method = "") {
      const chain = await call.chainOf(file);
      const installed = (servers: NamedServer[]) =>
        servers.filter((server) => chain.launchesOf(server).specs.length > 0).map(({ name }) => name);
      return { chain: installed(chain.orderFor(method)), linters: installed(chain.linters) };
    },
    batches: forCall(call, batchesOf),
    isCostly: async (file) =>
      call.router.routeOf(file) !== undefined && (await call.chainOf(file)).servers[0]?.entry.costlyOpen === true,
    heldBack: forCall(call, heldBack),
    commandEdits: async (server, command) =>
      (await ask<WorkspaceEdit[]>(call, COMMAND_EDITS, command, { server, overlay: {} })).value,
    describe: (options) => describeBroker(broker, options),
    warm: forCall(call, warmServers),
    async stop(params) {
      const stopped = (await broker.isRunning())
        ? await broker.write("pool/stop", params, { signal: call.signal })
        : [];
      return stopped.flatMap(({ lines }) => lines);
    },
  };
}

async function batchesOf(call: ToolCall, files: string[]): ReturnType<Servers["batches"]> {
  const routed = await Promise.all(files.map(async (file) => ({ file, chain: await call.chainOf(file) })));
  return [...groupBy(routed, ({ chain }) => chain)].map(([chain, group]) => ({
    files: group.map(({ file }) => file),
    async isRunning() {
      const first = chain.servers.find((server) => chain.launchesOf(server).specs.length > 0);
      const key = first && chain.launchesOf(first).specs[0]?.key;
      return key !== undefined && call.once(`running ${key}`, () => call.broker("pool/has", { key }));
    },
  }));
}

/** One line on what `hsp trust` would add for a file, if its servers or linters wait for that. Starts nothing. */
async function heldBack(call: ToolCall, file: string): Promise<string | undefined> {
  if (!call.router.routeOf(file)) return undefined;
  const chain = await call.chainOf(file);
  const launches = (server: NamedServer) => ({ ...server, ...chain.launchesOf(server) });
  const first = chain.servers.map(launches).filter((server) => server.heldBack || server.specs.length > 0)[0] ?? [];
  const held = [first, ...chain.linters.map(launches), ...chain.checkers(true)].flat().find((one) => one.heldBack);
  return held && whyMissing(held, held);
}
