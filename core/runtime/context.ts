import type { Context } from "../api/context.ts";
import type { Files } from "../api/files.ts";
import type { System } from "../api/system.ts";
import { outlineOf } from "../code/outline.ts";
import { referencesOf } from "../code/references.ts";
import { ask, askAll } from "../code/requests.ts";
import { excerpt, handleOf, symbolRow, where } from "../code/rows.ts";
import type { Environment } from "../config/environment.ts";
import { grantRoot } from "../edit/stages.ts";
import { diagnose } from "../impact/diagnostics.ts";
import { caveatOf } from "../model/caveats.ts";
import { HspError } from "../model/errors.ts";
import { about, at } from "../model/query.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { isFolder, readJson, realPath, statOf } from "../os/disk.ts";
import { withLock } from "../os/lock.ts";
import { fateOf, markOf } from "../os/process-marks.ts";
import { gitFolders } from "../os/repository.ts";
import { listFiles, resolveFile, resolvePath } from "../session/file-arguments.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { codeContext } from "./context/code.ts";
import { editsContext } from "./context/edits.ts";
import { forCall } from "./context/for-call.ts";
import { impactContext } from "./context/impact.ts";
import { selectFiles } from "./context/selection.ts";
import { serversContext } from "./context/servers.ts";
import { proposeAndPreview } from "./preview.ts";
import { temporaryFile } from "./state-files.ts";

/** Puts the engine behind the public API, for one call. */
export function createContext(call: ToolCall): Context {
  return {
    root: call.root,
    agent: call.agent,
    signal: call.signal,
    file: forCall(call, resolveFile),
    select: forCall(call, selectFiles),
    source: (file) => call.source(file),
    references: forCall(call, referencesOf),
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
