import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { renamed } from "../draw.ts";
import { parse } from "../syntax.ts";

export const COUNT = 10;
export const LEAST_CLEAN_SHARE = 0.8;

const KINDS = ["function", "method", "variable", "type"];
const BODIES = ["module", "program", "class_body"];
/** Test runners find what these files declare, so nothing in them is left unused by a rename. */
const TEST_FILE = /(^|\/)(tests?|__tests__)\/|\.(test|spec)\./;

/** Deletions of what lsp_outline lists as unused, and when none is left, of declarations that are made unused. */
export default async function (draw, number) {
  draw.unused ??= await unusedIn(draw);
  const symbol = draw.pick(draw.unused);
  draw.unused = draw.unused.filter((other) => other !== symbol);
  return symbol
    ? { kind: "unused", tool: "lsp_edit", args: { ...symbol, action: "delete" } }
    : superseded(draw, number);
}

export async function unusedIn({ agent, files }) {
  const answer = await agent.call("lsp_outline", { unused: true, limit: 1000 });
  let file_path;
  return answer.split("\n").flatMap((row) => {
    const [, line, symbol] = /^ {2}\[\d+\] L(\d+) \w+ (?:\S+::)?(\S+) — /.exec(row) ?? [];
    if (!symbol) file_path = row;
    return symbol && files.includes(file_path) ? { file_path, line: Number(line), symbol } : [];
  });
}

/**
 * A symbol is renamed, and its old declaration is put back after the new one, as if a successor had taken all its uses.
 * Its namesakes, the strings and prose that spell it, and all tests stay. A rename with doubts may leave a use, so
 * another symbol is drawn.
 */
async function superseded(draw, number) {
  const files = draw.files.filter((file) => !TEST_FILE.test(file));
  for (let tries = 0; tries < 200; tries++) {
    const kind = KINDS[(number + Math.floor(tries / 20)) % KINDS.length];
    const { file_path, line, name } = draw.pick(await draw.symbolsOf(draw.pick(files), kind)) ?? {};
    const key = `${file_path}:${line}`;
    const node = name && !draw.seen.has(key) && (await declarationOf(draw, file_path, line, name));
    if (!node) continue;
    draw.seen.add(key);
    const file = path.join(draw.root, file_path);
    const [start, end] = [node.startPosition.row, node.endPosition.row + 1];
    const old = readFileSync(file, "utf8").split("\n").slice(start, end);
    const args = { file_path, line, symbol: name, action: "delete" };
    const finish = () => {
      writeFileSync(
        file,
        readFileSync(file, "utf8")
          .split("\n")
          .toSpliced(end, 0, "", ...old)
          .join("\n"),
      );
      return { ...args, line: line + old.length + 1 };
    };
    const rename = { file_path, line, symbol: name, new_name: renamed(name) };
    return {
      kind,
      tool: "lsp_edit",
      args,
      prepare: { tool: "lsp_rename", args: rename, finish, otherwise: "redrawn" },
    };
  }
  return undefined;
}

/** The statement or class member that declares a name and nothing else, if it can stand twice and is the name's only one. */
async function declarationOf(draw, file, line, name) {
  const outline = await draw.outline(file);
  const { scope } = outline.find((one) => one.line === line && one.name === name);
  if (outline.filter((one) => one.name === name && one.scope === scope).length > 1) return undefined;
  const tree = parse(draw.root, file);
  let node = tree
    .descendantsOfType(["identifier", "type_identifier", "property_identifier", "private_property_identifier"])
    .find((one) => one.startPosition.row === line - 1 && one.text === name);
  const isBody = (one) => BODIES.includes(one.type) || (one.type === "block" && one.parent.type === "class_definition");
  const spelling = node;
  while (node && !isBody(node.parent)) node = node.parent;
  if (!node) return undefined;
  const before = node.text.slice(0, spelling.startIndex - node.startIndex).replace(/^\s*@.*\n/gm, "");
  const hasOthers = node.descendantsOfType("variable_declarator")[0]?.nextNamedSibling?.type === "variable_declarator";
  return /^[\w .*]*$/.test(before) && !/\b(default|import)\b/.test(before) && !hasOthers ? node : undefined;
}
