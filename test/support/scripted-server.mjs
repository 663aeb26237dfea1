/**
 * A language server for a toy language, which misbehaves as its JSON argument says. `def name` declares a name, any
 * other word uses it, and `BAD` is an error. A gate is a file: whatever waits for it goes on once the test writes it.
 */
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, ResponseError } from "vscode-jsonrpc/node";
import { TextDocument } from "vscode-languageserver-textdocument";

const script = JSON.parse(process.argv[2]);
const connection = createMessageConnection(process.stdin, process.stdout);
const open = new Map();
const log = (line) => script.log && appendFileSync(script.log, `${process.pid} ${line}\n`);
const gate = async (file) => {
  while (file && !existsSync(file)) await sleep(10);
};
const die = (message) => {
  process.stderr.write(`${message}\n`, () => process.exit(3));
  return new Promise(() => {});
};

log("start");
if (script.stubborn) {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
  log(
    `child ${spawn(process.execPath, ["-e", 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)'], { stdio: "ignore" }).pid}`,
  );
} else process.stdin.on("end", () => process.exit(0));

const textOf = (uri) => open.get(uri) ?? readFileSync(fileURLToPath(uri), "utf8");
const words = (uri) =>
  textOf(uri)
    .split("\n")
    .flatMap((text, line) =>
      [...text.matchAll(/(def )?(\w+)/g)].map((match) => {
        const character = match.index + (match[1]?.length ?? 0);
        const range = { start: { line, character }, end: { line, character: character + match[2].length } };
        return { uri, name: match[2], declares: Boolean(match[1]), range };
      }),
    );
const loaded = () => !script.loading || existsSync(script.loading);
const files = () =>
  loaded()
    ? readdirSync(".")
        .filter((name) => name.endsWith(".toy"))
        .map((name) => pathToFileURL(path.resolve(name)).href)
    : [];
const namesakes = ({ textDocument: { uri }, position: { line, character } }) => {
  const word = words(uri).find(
    ({ range }) => range.start.line === line && range.start.character <= character && character <= range.end.character,
  );
  return [...new Set([uri, ...files()])].flatMap(words).filter(({ name }) => name === word?.name);
};
const errors = (uri) =>
  words(uri)
    .filter(({ name }) => name === "BAD")
    .map(({ range }) => ({
      range,
      severity: 1,
      source: script.source ?? "toy",
      message: script.message ?? "bad word",
    }));

let served;
const answers = {
  initialize: () => ({
    capabilities: {
      textDocumentSync: script.sync ?? 1,
      definitionProvider: true,
      documentSymbolProvider: true,
      referencesProvider: !script.hides?.includes("references"),
      diagnosticProvider: script.diagnostics ? undefined : {},
    },
  }),
  shutdown: () => null,
  "textDocument/documentSymbol": ({ textDocument: { uri } }) =>
    words(uri)
      .filter((word) => word.declares)
      .map(({ name, range }) => ({ name, kind: 12, range, selectionRange: range })),
  "textDocument/definition": (params) => (script.misses-- > 0 ? [] : namesakes(params).filter((word) => word.declares)),
  "textDocument/references": namesakes,
  "textDocument/diagnostic": ({ textDocument: { uri } }) => ({ kind: "full", items: errors(uri) }),
};

connection.onRequest(async (method, params, token) => {
  log(method);
  if (method === "initialize") log(`folders ${params.workspaceFolders?.length ?? "none"}`);
  token.onCancellationRequested(() => log(`cancelled ${method}`));
  await served;
  if (method !== "initialize") say();
  if (script.crashes === method) await die("panic: the index is corrupt");
  if (script.crashesOnce === method && existsSync(script.fuse)) {
    rmSync(script.fuse);
    await die("panic: once");
  }
  if (script.poisoned === method && existsSync(script.fuse)) {
    rmSync(script.fuse);
    answers[method] = () => new ResponseError(-32801, "content modified");
  }
  if (script.works === method) for (const end = Date.now() + 7000; Date.now() < end; );
  if (script.only === undefined || params?.textDocument?.uri.endsWith(script.only)) await gate(script.gates?.[method]);
  if (!answers[method] || script.lacks?.includes(method)) throw new ResponseError(-32601, "no such method");
  return answers[method](params);
});

/** Each text is checked in turn and late, with no version, as the least helpful servers do it. */
let checking = Promise.resolve();
function check(uri, trigger) {
  const diagnostics = errors(uri);
  const publish = (list) => connection.sendNotification("textDocument/publishDiagnostics", { uri, diagnostics: list });
  if (script.diagnostics === "emptyFirst" && trigger === "change")
    publish([])
      .then(() => gate(script.gates.publish))
      .then(() => publish(diagnostics));
  if (script.diagnostics === trigger) checking = checking.then(() => sleep(150)).then(() => publish(diagnostics));
}

connection.onNotification(async (method, params) => {
  const uri = params?.textDocument?.uri;
  if (method === "textDocument/didOpen" || method === "textDocument/didChange") {
    log(method);
    open.set(uri, params.textDocument.text ?? changed(uri, params.contentChanges));
    check(uri, "change");
  }
  if (method === "workspace/didChangeWatchedFiles")
    for (const change of params.changes) log(`watched ${path.basename(change.uri)}`);
  if (method === "textDocument/didSave") check(uri, "save");
  if (method === "textDocument/didClose") open.delete(uri);
  if (method === "exit" && !script.stubborn) process.exit(0);
  if (method !== "initialized") return;
  if (script.watches)
    connection.sendRequest("client/registerCapability", {
      registrations: [
        {
          id: "3",
          method: "workspace/didChangeWatchedFiles",
          registerOptions: { watchers: [{ globPattern: script.watches }] },
        },
      ],
    });
  if (script.demands) served = demand().catch((error) => die(`refused: ${error.message}`));
  if (script.diagnostics === "registered")
    connection.sendRequest("client/registerCapability", {
      registrations: [{ id: "1", method: "textDocument/diagnostic" }],
    });
  if (script.loading) {
    connection.sendNotification("$/progress", { token: "load", value: { kind: "begin", title: "Indexing" } });
    await gate(script.loading);
    connection.sendNotification("$/progress", { token: "load", value: { kind: "end" } });
  }
});

/** Drops a change that is not of the sync kind that it advertised. */
function changed(uri, changes) {
  const kind = script.sync?.change ?? script.sync ?? 1;
  if (kind !== (changes[0].range ? 2 : 1)) return open.get(uri);
  return TextDocument.update(TextDocument.create(uri, "toy", 0, open.get(uri)), changes, 1).getText();
}

/** Sends the message that the test has left in the file `says`, once. */
function say() {
  if (!script.says || !existsSync(script.says)) return;
  const { method, ...params } = JSON.parse(readFileSync(script.says, "utf8"));
  rmSync(script.says);
  if (method.endsWith("Request")) connection.sendRequest(method, params);
  else connection.sendNotification(method, params);
}

async function demand() {
  const settings = await connection.sendRequest("workspace/configuration", {
    items: [{ section: "toy.depth" }, { section: "other" }],
  });
  log(`settings ${JSON.stringify(settings)}`);
  await connection.sendRequest("client/registerCapability", {
    registrations: [{ id: "2", method: "workspace/didChangeWatchedFiles" }],
  });
  await connection.sendRequest("window/workDoneProgress/create", { token: "t" });
  await connection.sendRequest("workspace/diagnostic/refresh");
}

connection.listen();
