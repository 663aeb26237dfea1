import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { typescript } from "./languages.ts";
import { sandbox, TOOLS } from "./sandbox.ts";

/** An edit of the shop that breaks a caller in another file, and the report's rows for that file. */
export const BREAK = {
  file: "shop/cart.ts",
  old: "export function total(items: number[]): number {",
  new: "export function total(items: number[], tax: number): number {",
  report: /shop\/pay\.ts\\n {2}\(d\d+\) L5 error Expected 2 arguments, but got 1/g,
};

/** The shop in a sandbox whose HOME is its own, so that no host meets the settings or logins of whoever runs the tests. */
export function hostBox() {
  const box = sandbox(typescript.files, { HSP_HOOK_BUDGET_MS: "25000" }).commit();
  const HOME = path.join(box.home, "home");
  mkdirSync(HOME);
  Object.assign(box.env, { HOME, PATH: `${box.env.PATH}:/usr/bin:/bin`, SHELL: "/bin/bash" });
  return box;
}

/** Runs a host that test/install-hosts.sh installed, and returns its output. */
export function runHost(box, host, args, env = {}) {
  const program = path.join(TOOLS, "hosts", host, "node_modules", ".bin", host);
  return new Promise((resolve, reject) => {
    const options = { cwd: box.root, env: { ...box.env, ...env }, timeout: 150_000 };
    execFile(program, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(`${host} failed: ${error.message}\n${stdout}`)) : resolve(stdout + stderr),
    ).stdin.end();
  });
}

export async function init(box, ...args) {
  expect(await box.hsp(["init", ...args])).toMatchObject({ status: 0, stderr: "" });
}

/** The hint after a search of the shop for `charge`. */
export const HINT = /\[hsp\] function charge — shop\/pay\.ts:L\d+.*?whole-word matches/g;

/** A last turn, in which the model ends its work once a late check has found something that no hook has told. */
export function stopAfterLateCheck(box) {
  box.env.HSP_HOOK_BUDGET_MS = "0";
  const folder = path.join(box.env.XDG_STATE_HOME, "hsp", "reports");
  const ledgers = () => readdirSync(folder).map((name) => readFileSync(path.join(folder, name), "utf8"));
  return () => vi.waitFor(() => void expect(ledgers().join()).toContain('"ended":[{'), 60_000);
}

/** By its text, who left each note on the bus, and as `edit`, who first edited a file. */
export async function notesIn(box) {
  const { stdout } = await box.hsp(["log", "journal"]);
  const entries = [...stdout.matchAll(/ago (\S+) (?:noted "(\w+)"|edited)/g)].reverse();
  return Object.fromEntries(entries.map(([, agent, note = "edit"]) => [note, agent]));
}

/**
 * A model on loopback. `script` maps a prompt to its turns: each is a list of `[tool, input]`, or a function that
 * gives one. It is also the host's proxy, and so nothing leaves the machine.
 */
export async function scriptedModel(script) {
  const requests = Object.fromEntries(Object.keys(script).map((prompt) => [prompt, []]));
  let serial = 0;
  const server = createServer(async (request, response) => {
    const dialect = DIALECTS[/^\/v1(?:\/|beta\/models\/.+:)([\w/]+)(\?|$)/.exec(request.url)?.[1]];
    if (!dialect || request.method !== "POST") return response.writeHead(404).end("{}");
    const body = JSON.parse(await text(request));
    const said = JSON.stringify(turnsOf(body).filter(({ role }) => role === "user"));
    const prompt = Object.keys(script).findLast((candidate) => said.includes(candidate));
    const scripted = prompt && (body.tools?.length > 0 || body.input);
    const turn = scripted ? script[prompt][requests[prompt].push(body) - 1] : undefined;
    const calls = ((typeof turn === "function" ? await turn() : turn) ?? []).map(([name, input]) => ({
      id: `call_${++serial}`,
      name,
      input,
    }));
    response.setHeader("content-type", "text/event-stream");
    for (const event of dialect(calls, `message_${++serial}`))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    env: { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: "127.0.0.1,localhost" },
    /** All that the model had been told by one of its turns, as JSON text. */
    heard(prompt, turn = -1) {
      return JSON.stringify(turnsOf(requests[prompt].at(turn)));
    },
  };
}

const turnsOf = (body) => body.messages ?? body.input ?? body.contents;

const DIALECTS = {
  streamGenerateContent: (calls) => {
    const parts = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    const content = { role: "model", parts: parts.length > 0 ? parts : [{ text: "done" }] };
    return [{ candidates: [{ content, finishReason: "STOP" }] }];
  },

  messages: (calls, id) => [
    {
      type: "message_start",
      message: {
        id,
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    ...(calls.length > 0 ? calls : [undefined]).flatMap((call, index) => [
      {
        type: "content_block_start",
        index,
        content_block: call
          ? { type: "tool_use", id: call.id, name: call.name, input: {} }
          : { type: "text", text: "" },
      },
      {
        type: "content_block_delta",
        index,
        delta: call
          ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
          : { type: "text_delta", text: "done" },
      },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
      usage: { output_tokens: 1 },
    },
    { type: "message_stop" },
  ],

  responses: (calls, id) => [
    { type: "response.created", response: { id } },
    ...(calls.length > 0
      ? calls.map(responseItem)
      : [{ type: "message", role: "assistant", id, content: [{ type: "output_text", text: "done" }] }]
    ).map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id } },
  ],
};

function responseItem({ id, name, input }) {
  const [tool, namespace] = name.split(".").reverse();
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: id, name, input }
    : { type: "function_call", call_id: id, name: tool, namespace, arguments: JSON.stringify(input) };
}
