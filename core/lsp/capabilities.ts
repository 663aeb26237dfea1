import picomatch from "picomatch";
import type {
  DidChangeWatchedFilesRegistrationOptions,
  GlobPattern,
  Registration,
  ServerCapabilities,
} from "vscode-languageserver-protocol";
import type { LaunchSpec } from "../model/launch.ts";
import { fromUri, isInside, relativeTo } from "../model/paths.ts";
import { valueAt } from "./handshake.ts";

/** What a server can do: advertised, registered later, or learnt from its error codes. */
export class Capabilities {
  advertised: ServerCapabilities = {};
  readonly refused = new Set<string>();
  private readonly registered = new Map<string, string>();
  private readonly watchers = new Map<string, ((file: string) => boolean)[]>();

  constructor(private readonly spec: LaunchSpec) {}

  supports(method: string): boolean {
    if (this.refused.has(method)) return false;
    const capability = PROVIDERS[method];
    // One registration stands for all the methods of its capability.
    const isRegistered = [...this.registered.values()].some((name) => PROVIDERS[name] === capability);
    return !capability || Boolean(valueAt(this.advertised, capability)) || isRegistered;
  }

  /** Whether the server asked to hear of changes to this file. */
  watches(file: string): boolean {
    return [...this.watchers.values()].some((globs) => globs.some((matches) => matches(file)));
  }

  register({ id, method, registerOptions }: Registration): void {
    this.registered.set(id, method);
    if (method !== "workspace/didChangeWatchedFiles") return;
    const { watchers = [] } = (registerOptions ?? {}) as Partial<DidChangeWatchedFilesRegistrationOptions>;
    this.watchers.set(
      id,
      watchers.map((watcher) => globMatcher(watcher.globPattern, this.spec.root)),
    );
  }

  unregister(id: string): void {
    this.registered.delete(id);
    this.watchers.delete(id);
  }
}

function globMatcher(glob: GlobPattern, root: string): (file: string) => boolean {
  const pattern = typeof glob === "string" ? glob : glob.pattern;
  const uri = typeof glob === "string" ? undefined : typeof glob.baseUri === "string" ? glob.baseUri : glob.baseUri.uri;
  const base = (uri && fromUri(uri)) ?? root;
  // Servers put the root into a glob without escaping it.
  const prefix = `${base.replaceAll("\\", "/")}/`;
  const matches = picomatch(pattern.startsWith(prefix) ? pattern.slice(prefix.length) : pattern || "**", { dot: true });
  return (file) =>
    (isInside(base, file) && matches(relativeTo(base, file))) || (!uri && matches(file.replaceAll("\\", "/")));
}

/** Where each method is advertised. One that is not listed is tried, and the server's error code decides. */
const PROVIDERS: Record<string, string> = {
  "textDocument/hover": "hoverProvider",
  "textDocument/declaration": "declarationProvider",
  "textDocument/definition": "definitionProvider",
  "textDocument/typeDefinition": "typeDefinitionProvider",
  "textDocument/implementation": "implementationProvider",
  "textDocument/references": "referencesProvider",
  "textDocument/documentSymbol": "documentSymbolProvider",
  "textDocument/diagnostic": "diagnosticProvider",
  "textDocument/codeAction": "codeActionProvider",
  "codeAction/resolve": "codeActionProvider.resolveProvider",
  "textDocument/rename": "renameProvider",
  "textDocument/prepareRename": "renameProvider.prepareProvider",
  "textDocument/prepareCallHierarchy": "callHierarchyProvider",
  "callHierarchy/incomingCalls": "callHierarchyProvider",
  "callHierarchy/outgoingCalls": "callHierarchyProvider",
  "textDocument/prepareTypeHierarchy": "typeHierarchyProvider",
  "typeHierarchy/supertypes": "typeHierarchyProvider",
  "typeHierarchy/subtypes": "typeHierarchyProvider",
  "workspace/symbol": "workspaceSymbolProvider",
  "workspace/willRenameFiles": "workspace.fileOperations.willRename",
};
