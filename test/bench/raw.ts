import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { INSTALLED, REPOSITORY, TOOLS } from "../support/sandbox.ts";

/** The same programs that HSP runs, each with the least that it needs for a complete answer. */
export const SERVERS = {
  tsc: {
    command: [
      path.join(REPOSITORY, `node_modules/@typescript/typescript-${process.platform}-${process.arch}/lib/tsc`),
      "--lsp",
      "--stdio",
    ],
    languageId: "typescript",
    initializationOptions: { logVerbosity: 4 },
    settings: { typescript: { disableAutomaticTypeAcquisition: true } },
  },
  ty: { command: [path.join(TOOLS, "bin", "ty"), "server"], languageId: "python" },
  gopls: { command: [path.join(TOOLS, "bin", "gopls")], languageId: "go" },
  basedpyright: {
    command: [process.execPath, path.join(REPOSITORY, "node_modules/basedpyright/langserver.index.js"), "--stdio"],
    languageId: "python",
    readyLine: /Found \d+ source files?/,
    settings: { basedpyright: { analysis: { typeCheckingMode: "standard" } } },
  },
};

/** A bare LSP client that shares no code with HSP: the limit that HSP is measured against. Files are named relative to the root. */
export async function rawClient(name, root, { settings = SERVERS[name].settings, folders = ["."] } = {}) {
  const { command, languageId, readyLine, initializationOptions } = SERVERS[name];
  const child = spawn(command[0], command.slice(1), {
    cwd: root,
    env: { ...process.env, ...INSTALLED },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const setting = ({ section = "" }) => section.split(".").reduce((value, key) => value?.[key], settings) ?? null;
  connection.onRequest((method, params) => (method === "workspace/configuration" ? params.items.map(setting) : null));
  const ready = new Promise((resolve) => {
    if (readyLine)
      connection.onNotification("window/logMessage", ({ message }) => readyLine.test(message) && resolve());
    else resolve();
  });
  connection.listen();
  const uri = (file) => pathToFileURL(path.resolve(root, file)).href;
  await connection.sendRequest("initialize", {
    processId: process.pid,
    initializationOptions,
    rootUri: uri("."),
    workspaceFolders: folders.map((folder) => ({ uri: uri(folder), name: folder })),
    capabilities: {
      workspace: { configuration: true, didChangeWatchedFiles: { dynamicRegistration: true } },
      textDocument: { diagnostic: { dynamicRegistration: true } },
    },
  });
  await connection.sendNotification("initialized", {});
  if (settings) await connection.sendNotification("workspace/didChangeConfiguration", { settings });
  await ready;

  const versions = new Map();
  /** Opens the file, or sends its text again. */
  const send = (file, text = readFileSync(path.resolve(root, file), "utf8")) => {
    const version = (versions.get(file) ?? 0) + 1;
    versions.set(file, version);
    return version === 1
      ? connection.sendNotification("textDocument/didOpen", {
          textDocument: { uri: uri(file), languageId, version, text },
        })
      : connection.sendNotification("textDocument/didChange", {
          textDocument: { uri: uri(file), version },
          contentChanges: [{ text }],
        });
  };
  const request = async (method, file, more) => {
    if (!versions.has(file)) await send(file);
    return connection.sendRequest(method, { textDocument: { uri: uri(file) }, ...more });
  };
  return {
    pid: child.pid,
    send,
    request,
    /** The position of the name that ends the first occurrence of some words, such as `def total`. */
    find(file, words) {
      const source = readFileSync(path.resolve(root, file), "utf8");
      const lines = source.slice(0, source.search(new RegExp(`${words}\\b`)) + words.search(/\w+$/)).split("\n");
      return { line: lines.length - 1, character: lines.at(-1).length };
    },
    references: (file, position) =>
      request("textDocument/references", file, { position, context: { includeDeclaration: true } }),
    diagnostics: async (file) => (await request("textDocument/diagnostic", file)).items,
    async close() {
      connection.dispose();
      child.kill("SIGKILL");
      await once(child, "exit");
    },
  };
}
