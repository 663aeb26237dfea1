import path from "node:path";
import type { ClientCapabilities, InitializeParams, SymbolKind, WorkspaceFolder } from "vscode-languageserver-protocol";
import type { LaunchSpec } from "../model/launch.ts";
import { isMap, merge } from "../model/merge.ts";
import { toUri } from "../model/paths.ts";

export function initializeParams(spec: LaunchSpec): InitializeParams {
  const capabilities = merge(clientCapabilities(spec), spec.capabilities) as ClientCapabilities;
  return {
    processId: process.pid,
    clientInfo: { name: "hsp" },
    locale: "en",
    rootPath: spec.root,
    rootUri: toUri(spec.root),
    workspaceFolders: capabilities.workspace?.workspaceFolders ? [workspaceFolder(spec.root)] : null,
    initializationOptions: spec.initializationOptions,
    capabilities,
  };
}

export function workspaceFolder(root: string): WorkspaceFolder {
  return { uri: toUri(root), name: path.basename(root) };
}

/** The value at a dotted path, as in the settings; `null` is how the protocol says "not set". */
export function valueAt(tree: unknown, dotted: string | undefined): unknown {
  const keys = dotted ? dotted.split(".") : [];
  return keys.reduce((value, key) => (isMap(value) ? value[key] : undefined), tree) ?? null;
}

/** Exactly what is honoured. Only UTF-16 is offered, which is how JavaScript counts. */
function clientCapabilities(spec: LaunchSpec): ClientCapabilities {
  const symbolKind = { valueSet: Array.from({ length: 26 }, (_, index) => (index + 1) as SymbolKind) };
  const links = { linkSupport: true };
  return {
    general: { positionEncodings: ["utf-16"] },
    window: { workDoneProgress: true },
    experimental: spec.ready?.kind === "status" ? { serverStatusNotification: true } : {},
    workspace: {
      configuration: true,
      workspaceFolders: true,
      didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
      symbol: { symbolKind },
      executeCommand: {},
      applyEdit: true,
      fileOperations: { dynamicRegistration: true, willRename: true },
      workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
    },
    textDocument: {
      synchronization: { didSave: true },
      hover: { contentFormat: ["markdown", "plaintext"] },
      declaration: links,
      definition: links,
      typeDefinition: links,
      implementation: links,
      references: {},
      documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind },
      callHierarchy: {},
      typeHierarchy: {},
      rename: { prepareSupport: true },
      codeAction: {
        codeActionLiteralSupport: { codeActionKind: { valueSet: ["", "quickfix", "refactor", "source"] } },
        isPreferredSupport: true,
        dataSupport: true,
        resolveSupport: { properties: ["edit"] },
      },
      publishDiagnostics: { versionSupport: true, dataSupport: true },
      // Some servers offer pulls only by registering them.
      ...(spec.diagnostics !== "push" && { diagnostic: { dynamicRegistration: true } }),
    },
  };
}
