import { readFileSync } from "node:fs";
import path from "node:path";
import { unusedIn } from "./deletions.ts";

export const COUNT = 10;
/** The right outcome is a refusal. One that is applied instead is judged by the project's checks. */
export const LEAST_CLEAN_SHARE = 0;

const KINDS = ["function", "method", "variable", "type"];

/** Deletions of private symbols that lsp_outline does not list as unused. */
export default async function (draw, number) {
  draw.taken ??= new Set((await unusedIn(draw)).map(({ file_path, line }) => `${file_path}:${line}`));
  for (let tries = 0; tries < 200; tries++) {
    const kind = KINDS[(number + Math.floor(tries / 20)) % KINDS.length];
    const symbols = await draw.symbolsOf(draw.pick(draw.files), kind);
    const { file_path, line, name } =
      draw.pick(symbols.filter((one) => isPrivate(draw, one) && !draw.taken.has(`${one.file_path}:${one.line}`))) ?? {};
    if (!name) continue;
    draw.taken.add(`${file_path}:${line}`);
    return { kind, tool: "lsp_edit", args: { file_path, line, symbol: name, action: "delete" } };
  }
  return undefined;
}

/** By its name, or in a script by a declaration that is private or stands at the top level without `export`. */
function isPrivate({ root }, { file_path, line, name }) {
  const text = readFileSync(path.join(root, file_path), "utf8").split("\n")[line - 1];
  return /^[_#]/.test(name) || (!file_path.endsWith(".py") && /^(\s*private|const|let|var|function|type)\b/.test(text));
}
