import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import type { Context } from "../api/context.ts";
import type { Files } from "../api/files.ts";
import type { Servers } from "../api/servers.ts";
import type { System } from "../api/system.ts";
import { locate, locateAll, pathOf } from "../code/locations.ts";
import { outlineOf } from "../code/outline.ts";
import { PlaceSet } from "../code/place-set.ts";
import { referencesOf } from "../code/references.ts";
import { ask, askAll } from "../code/requests.ts";
import { excerpt, handleOf, symbolRow, where } from "../code/rows.ts";
import { definitionsOf, isCostly, symbolAt } from "../code/symbols.ts";
import { resolveSymbol } from "../code/targets.ts";
import type { Environment } from "../config/environment.ts";
import { grantRoot } from "../edit/stages.ts";
import { diagnose } from "../impact/diagnostics.ts";
import { COMMAND_EDITS } from "../lsp/replies.ts";
import { caveatOf } from "../model/caveats.ts";
import { HspError } from "../model/errors.ts";
import { about, at } from "../model/query.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { isFolder, realPath, statOf } from "../os/disk.ts";
import { readJson } from "../os/json.ts";
import { withLock } from "../os/lock.ts";
import { fateOf, markOf } from "../os/process-marks.ts";
import { gitFolders } from "../os/repository.ts";
import type { NamedServer } from "../routing/explicit.ts";
import { whyMissing } from "../session/chain-requests.ts";
import { listFiles, resolveFile, resolvePath } from "../session/file-arguments.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { describeBroker } from "./broker-status.ts";
import { codeContext } from "./context/code.ts";
import { editsContext } from "./context/edits.ts";
import { forCall } from "./context/for-call.ts";
import { impactContext } from "./context/impact.ts";
import { selectFiles } from "./context/selection.ts";
import { proposeAndPreview } from "./preview.ts";
import { temporaryFile } from "./state-files.ts";
import { warmServers } from "./warm-up.ts";

/** Puts the engine behind the public API, for one call. */
export function createContext(call: ToolCall): Context {
  return {
    root: call.root,
    agent: call.agent,
    signal: call.signal,
    symbol: forCall(call, resolveSymbol),
    symbolAt: forCall(call, symbolAt),
    file: forCall(call, resolveFile),
    select: forCall(call, selectFiles),
    source: (file) => call.source(file),
    references: forCall(call, referencesOf),
    definitions: forCall(call, definitionsOf),
    outline: forCall(call, outlineOf),
    diagnose: forCall(call, diagnose),
    ask: (method, query, options) => ask(call, method, query, options),
    askAll: (method, queries, options) => askAll(call, method, queries, options),
    at,
    about,
    display: (file) => call.display(file),
    where: forCall(call, where),
    excerpt: forCall(call, excerpt),
    symbolRow: forCall(call, symbolRow),
    handleOf: forCall(call, handleOf),
    incomplete: (reason) => call.incomplete(typeof reason === "string" ? caveatOf({ message: reason }) : reason),
    isIncomplete: () => call.caveats.length > 0,
    stopsEarly: () => call.stopsEarly(),
    isSyntactic: () => call.isSyntactic,
    note: (text, options) => (options?.once ? call.noteSetup(text) : void call.notes.add(text)),
    headline: (headline) => void Object.assign(call, { headline }),
    exitStatus: (exitStatus) => void Object.assign(call, { exitStatus }),
    error: (message, kind) => new HspError(message, kind),
    ...codeContext(call),
    files: filesContext(call),
    impact: impactContext(call),
    edits: { ...editsContext(call), propose: forCall(call, proposeAndPreview) },
    system: systemContext(call.workspace.setup.environment),
    servers: serversContext(call),
    registry: async () => ({
      tools: await call.workspace.plugins.toolNames(call),
      routes: call.table.routes,
      problems: call.table.problems,
    }),
  };
}

function filesContext(call: ToolCall): Files {
  return {
    resolve: forCall(call, resolvePath),
    readable: (file) => call.readable(file),
    isGone: (file) => call.isGone(file),
    isFolder,
    realPath,
    list: forCall(call, listFiles),
    links: (folder) => call.broker("files/links", { scope: call.router.scopeOf(folder), since: call.since }),
    route: (file) => call.router.routeOf(file),
    areRelated: (one, other) => call.table.areRelated(one, other),
    project: (file) =>
      call.chainOf(file).then(({ project, configuration }) => ({ ...project, environment: configuration.environment })),
    checkout: (folder) => call.router.scopeOf(folder).root,
    isLibrary: (file) => call.isLibrary(file),
    roots: () => call.roots,
    addRoot(folder) {
      if (!call.roots.includes(folder)) call.agent.added.push(folder);
      grantRoot(call, folder);
    },
  };
}

function serversContext(call: ToolCall): Servers {
  const { broker } = call.workspace.setup;
  return {
    locate: forCall(call, locate),
    locateAll: forCall(call, locateAll),
    places: (given = []) => new PlaceSet(call, given),
    pathOf: forCall(call, pathOf),
    async of(file) {
      const chain = await call.chainOf(file);
      const installed = (servers: NamedServer[]) =>
        servers.filter((server) => chain.launchesOf(server).specs.length > 0).map(({ name }) => name);
      return { chain: installed(chain.servers), linters: installed(chain.linters) };
    },
    isCostly: forCall(call, isCostly),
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

function systemContext({ variables, folders }: Environment): System {
  return {
    env: variables,
    stateFolder: folders.state,
    temporaryFile: (subfolder, name) => temporaryFile(folders.state, subfolder, name),
    stat: statOf,
    readJson,
    writeAtomically,
    withLock,
    gitFolders,
    identify: markOf,
    stateOf: fateOf,
  };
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
