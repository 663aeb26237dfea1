import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

const other = (names) => (name) => names[(names.indexOf(name) + 1) % names.length];

/** By language and kind, rewrites of one match each. They go by text, so that the draw owes nothing to HSP. */
const REWRITES = {
  script: {
    signature: [
      [/(?<=\bfunction \w+(?:<[^()]*>)?\()(?!\s*this\b)/g, () => "zq: symbol, "],
      [/(?<=^export const \w+ = (?:<[^()]*>)?\()(?=\w+\??:|\))/gm, () => "zq: symbol, "],
      [/(?<=^ {2}(?!if\b|for\b|while\b|switch\b)\w+\()(?=.*\).*\{$)(?=\w+\??:|\))/gm, () => "zq: symbol, "],
      [/(?<=[(,]\s*\w+)\?(?=:)/g, () => ""],
    ],
    type: [
      [/(?<=[:|<] ?)(?:string|number|boolean)\b/g, other(["string", "number", "boolean"])],
      [/(?<=^(?:export )?type \w+ =)(?= ['"])/gm, () => ' "zq" |'],
      [/(?<=^ {2}\w+)(?=: [\w<>[\] |]+;?$)/gm, () => "?"],
      [/(?<=\): )(?=[\w<>[\]]+ \{$)/gm, () => "undefined | "],
      [/(?<=^ {2}return )(?=\S)/gm, () => "Math.random() > 1 ? Symbol() : "],
      [/(?<=^export interface \w+.*\{)$/gm, () => "\n  zq: symbol;"],
    ],
    deletion: [
      [/^export (?=function|const|class|type \w|interface)/gm, () => ""],
      [/^ {2}(?:readonly )?\w+\??: [\w<>[\] |]+;?\n/gm, () => ""],
      [/^export (?:\*|\{.*\}) from .*\n/gm, () => ""],
      [/^export function [\s\S]*?^\}\n/gm, () => ""],
    ],
    harmless: [
      [/^(?=export )/gm, () => "// A note.\n"],
      [/(?<=^\}\n)/gm, () => "\nexport const zqUnused = 1;\n"],
    ],
  },
  python: {
    signature: [
      [/(?<=^def \w+\()/gm, () => "zq: bytes, "],
      [/(?<=^ +def \w+\(self)(?=[,)])/gm, () => ", zq: bytes"],
      [/(?<=^ +|, )\w+(?=: [\w.[\] |]+ = [\w"]+[,)])/gm, (name) => `${name}_zq`],
    ],
    type: [
      [/(?<=(?::|->) )(?:str|int|bool)\b(?=[,:)\n]| [=|])/g, other(["str", "int", "bool"])],
      [/(?<=\) -> (?!None)[\w.[\], ]+)(?=:$)/gm, () => " | None"],
      [/(?<=^ +self\.\w+ = )(?=\w)/gm, () => "b'' if input() else "],
      [/(?<=^class \w+)\([\w.]+\)(?=:)/gm, () => ""],
    ],
    deletion: [
      [/(?<=\n\n\n)(?:def|class) [\s\S]*?\n\n\n(?=\S)/g, () => ""],
      [/(?<=\n\n) {4}def [\s\S]*?\n\n(?= {4}(?:def |@))/g, () => ""],
      [/^from \.\S* import [\w ,]+\n/gm, () => ""],
    ],
    harmless: [
      [/(?<=\n\n\n)(?=def |class )/g, () => "# A note.\n"],
      [/(?<=\n\n\n)(?=def |class )/g, () => "ZQ_UNUSED = 1\n\n\n"],
    ],
  },
};
const KINDS = ["signature", "type", "deletion", "type", "harmless"];

/** The edit with this number: a file and its new text, which is null for every fourth deletion. */
export function drawEdit(root, files, seed, number) {
  const kind = KINDS[(number - 1) % KINDS.length];
  let drawn = 0;
  const pick = (items) => items[hash("sha1", `${seed} ${number} ${drawn++}`, "buffer").readUInt32BE() % items.length];
  const present = files.filter((file) => existsSync(path.join(root, file)));
  if (kind === "deletion" && number % (4 * KINDS.length) === 3)
    return { kind, file: pick(present), line: 1, text: null };
  for (let tries = 0; tries < 1000; tries++) {
    const file = pick(present);
    const text = readFileSync(path.join(root, file), "utf8");
    const [pattern, rewrite] = pick(REWRITES[/\.pyi?$/.test(file) ? "python" : "script"][kind]);
    const match = pick([...text.matchAll(pattern)]);
    if (!match) continue;
    const [head, tail] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
    return { kind, file, line: head.split("\n").length, text: head + rewrite(match[0]) + tail };
  }
  throw new Error(`The files have no place for an edit of the kind "${kind}".`);
}
