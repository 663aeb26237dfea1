import type { Installation } from "../core/config/installation.ts";
import type * as Main from "../core/main.ts";
import { hostAnswer, readPayload } from "./payload.ts";

const REDIRECT =
  "Use HSP's tools in place of the LSP tool: lsp_goto, lsp_refs, lsp_symbol, lsp_outline, lsp_calls, lsp_types and lsp_diagnostics. They take a plain name, such as Cart.total.";

/**
 * The entry of `hsp hook stdin <kind>` and `hsp-redirect-hook`. It is a bundle of its own, so that an event with
 * nothing to do never loads the rest of HSP. The status is always 0, since hosts block the action on some others.
 */
export async function main(installation: Installation, [kind = ""]: string[]): Promise<number> {
  try {
    const answer = await respond(installation, kind, await readInput());
    if (answer) process.stdout.write(`${answer}\n`);
  } catch (error) {
    process.stderr.write(`hsp: the ${kind} hook failed: ${error instanceof Error ? error.message : error}\n`);
  }
  return 0;
}

async function respond(installation: Installation, kind: string, input: string): Promise<string> {
  if (/^(0|false|off|no)$/i.test(process.env.HSP_HOOKS?.trim() ?? "")) return "";
  const payload = readPayload(kind === "redirect" ? "tool.before" : kind, input);
  if (!payload) return "";
  if (kind === "redirect")
    return ["LSP", ""].includes(payload.call?.name ?? "") ? hostAnswer(payload, { deny: REDIRECT }) : "";
  const loaded: { exports: typeof Main; installation: Installation } =
    installation.require("./load.cjs")("core/main.ts");
  return loaded.exports.hook(loaded.installation, payload);
}

async function readInput(): Promise<string> {
  let input = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) input += chunk;
  return input;
}
