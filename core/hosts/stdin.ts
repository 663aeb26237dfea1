import { readFileSync, readSync } from "node:fs";
import path from "node:path";
import { readEnvironment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import type * as Main from "../main.ts";
import { switchValue } from "../model/settings.ts";
import { deliverable } from "./held-context.ts";
import { isIdle } from "./idle.ts";
import { hostAnswer, readPayload } from "./payload.ts";
import { keepNotice } from "./senders.ts";

/**
 * The entry of `hsp hook stdin <kind>` and `hsp-redirect-hook`. It is a bundle of its own, so that an event with
 * nothing to do never loads the rest of HSP. The status is always 0, since hosts block the action on some others.
 */
export async function main(installation: Installation, [kind = "", flag, host]: string[]): Promise<number> {
  try {
    const answer = await respond(installation, kind, flag === "--host" ? host : undefined, await readInput());
    if (answer) process.stdout.on("error", () => {}).write(`${answer}\n`);
  } catch (error) {
    process.stderr.write(`hsp: the ${kind} hook failed: ${error instanceof Error ? error.message : error}\n`);
  }
  return 0;
}

async function respond(
  installation: Installation,
  kind: string,
  host: string | undefined,
  input: string,
): Promise<string> {
  if (switchValue(process.env.HSP_HOOKS) === false) return "";
  const payload = readPayload(kind === "redirect" ? "tool.before" : kind, input, host);
  if (!payload) return "";
  if (kind === "redirect") {
    const deny = readFileSync(path.join(installation.root, "hooks", "redirect.txt"), "utf8").trim();
    return ["LSP", ""].includes(payload.call?.name ?? "") ? hostAnswer(payload, { deny }) : "";
  }
  const { state } = readEnvironment(process.env).folders;
  if (isIdle(installation, state, payload)) {
    keepNotice(state, payload);
    const held = hostAnswer(payload, deliverable(state, payload, {}));
    if (held) return held;
    // Nothing was written, and opening the streams only to flush them would cost a fifth of the time.
    process.exit(0);
  }
  const loaded: { exports: typeof Main; installation: Installation } =
    installation.require("./load.cjs")("core/main.ts");
  return hostAnswer(payload, deliverable(state, payload, await loaded.exports.hook(loaded.installation, payload)));
}

/** A stream would cost a tenth of an idle hook's time, and is needed only if the host's pipe does not block. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let length = 1; length > 0; ) {
      const chunk = Buffer.allocUnsafe(65_536);
      length = readSync(0, chunk);
      chunks.push(chunk.subarray(0, length));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
