import picomatch from "picomatch";
import type {
  DidChangeWatchedFilesRegistrationOptions,
  GlobPattern,
  Registration,
  ServerCapabilities,
} from "vscode-languageserver-protocol";
import type { LaunchSpec } from "../model/launch.ts";
import { fromUri, isInside, relativeTo } from "../model/paths.ts";

/** What a server can do: advertised, registered later, or learnt from its error codes. */
export class Capabilities {
  advertised: ServerCapabilities = {};
  readonly refused = new Set<string>();
  private readonly registered = new Map<string, string>();
  private readonly watchers = new Map<string, ((file: string) => boolean)[]>();

  constructor(private readonly spec: LaunchSpec) {}

  supports(method: string): boolean {
    if (this.refused.has(method)) return false;
    const { name, offered } = PROVIDERS[method] ?? {};
    return !offered || Boolean(offered(this.advertised)) || [...this.registered.values()].includes(name ?? method);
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

interface Provider {
  offered(capabilities: ServerCapabilities): unknown;
  /** The method under which it is registered, if that is another. */
  name?: string;
}

const calls: Provider = { offered: (c) => c.callHierarchyProvider, name: "textDocument/prepareCallHierarchy" };
const types: Provider = { offered: (c) => c.typeHierarchyProvider, name: "textDocument/prepareTypeHierarchy" };

/** A method that is not listed is tried, and the server's error code decides. */
const PROVIDERS: Record<string, Provider> = {
  "textDocument/hover": { offered: (c) => c.hoverProvider },
  "textDocument/declaration": { offered: (c) => c.declarationProvider },
  "textDocument/definition": { offered: (c) => c.definitionProvider },
  "textDocument/typeDefinition": { offered: (c) => c.typeDefinitionProvider },
  "textDocument/implementation": { offered: (c) => c.implementationProvider },
  "textDocument/references": { offered: (c) => c.referencesProvider },
  "textDocument/documentSymbol": { offered: (c) => c.documentSymbolProvider },
  "textDocument/diagnostic": { offered: (c) => c.diagnosticProvider },
  "textDocument/codeAction": { offered: (c) => c.codeActionProvider },
  "codeAction/resolve": {
    offered: (c) => typeof c.codeActionProvider === "object" && c.codeActionProvider.resolveProvider,
  },
  "textDocument/rename": { offered: (c) => c.renameProvider },
  "textDocument/prepareRename": {
    offered: (c) => typeof c.renameProvider === "object" && c.renameProvider.prepareProvider,
  },
  "textDocument/prepareCallHierarchy": calls,
  "callHierarchy/incomingCalls": calls,
  "callHierarchy/outgoingCalls": calls,
  "textDocument/prepareTypeHierarchy": types,
  "typeHierarchy/supertypes": types,
  "typeHierarchy/subtypes": types,
  "workspace/symbol": { offered: (c) => c.workspaceSymbolProvider },
  "workspace/willRenameFiles": { offered: (c) => c.workspace?.fileOperations?.willRename },
};
