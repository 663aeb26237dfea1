/** A server that gives the edits in `answers.json`, beside the project, whatever they are. `ROOT` there is the project's URI. */
import { appendFileSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

const connection = createMessageConnection(process.stdin, process.stdout);
const root = pathToFileURL(process.cwd()).href;
const range = { start: { line: 0, character: 4 }, end: { line: 0, character: 9 } };
const providers = ["definition", "references", "documentSymbol", "diagnostic", "rename", "codeAction"];
const fixed = {
  initialize: {
    capabilities: Object.fromEntries(providers.map((name) => [`${name}Provider`, { resolveProvider: true }])),
  },
  "textDocument/documentSymbol": [{ name: "total", kind: 12, range, selectionRange: range }],
  "textDocument/definition": [{ uri: `${root}/a.toy`, range }],
  "textDocument/references": [{ uri: `${root}/a.toy`, range }],
  "textDocument/diagnostic": { kind: "full", items: [] },
};

connection.onRequest(async (method, params) => {
  const answers = JSON.parse(readFileSync("../answers.json", "utf8").replaceAll("ROOT", root));
  if (method !== "workspace/executeCommand") return answers[method] ?? fixed[method] ?? null;
  appendFileSync("../commands.log", `${params.command}\n`);
  const { applied } = await connection.sendRequest("workspace/applyEdit", { edit: answers[method] });
  if (!applied) throw new Error("the edit was not applied");
  return null;
});
process.stdin.on("end", () => process.exit(0));
connection.listen();
