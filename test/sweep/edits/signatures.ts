import { readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "../syntax.ts";

export const COUNT = 30;
export const LEAST_CLEAN_SHARE = 0.8;

const FUNCTIONS = ["function_definition", "function_declaration", "method_definition"];
const EXPRESSIONS = ["arrow_function", "function_expression"];
/** The language decides what these take. */
const FIXED = /^(__(?!init__)\w+__$|[gs]et )|@([\w.]*property|\w+\.setter)\b/;
/** A framework calls these, by their parameters' names. No call could pass one more, and each that they have is passed. */
const FRAMEWORKS = /^\s*(@[\w.]*\b(fixture|command|group|option|argument)\b|(async )?def test_)/m;

/** Each gives a change that keeps a function's behaviour, or nothing if the function allows none of its kind. */
const KINDS = {
  optional: ({ typed }, number) => ({ add: `${typed} = 0`, ...(number % 8 === 5 && { value: "1" }) }),
  required: ({ typed, isFrameworks }) => !isFrameworks && { add: typed, value: "1" },
  reorder({ parameters }) {
    const names = parameters.map(({ name }) => name);
    const index = parameters.findIndex((one, at) => one.group === parameters[at + 1]?.group);
    if (index < 0 || names.includes(undefined)) return undefined;
    return { order: names.toSpliced(index, 2, names[index + 1], names[index]).join(",") };
  },
  remove({ parameters, at, isFrameworks }) {
    if (isFrameworks) return undefined;
    // An overload or an abstract method has no body, and an override may use what its base does not.
    const bodies = functions.filter((one) => one.at.symbol === at.symbol).map(({ words }) => words);
    const isUnused = (name) => bodies.every((words) => words.indexOf(name) === words.lastIndexOf(name));
    const unused = parameters.find(({ name }) => name && isUnused(name));
    return unused && { remove: unused.name };
  },
};

let functions;

/** The kinds take turns. */
export default function (draw, number) {
  functions ??= draw.files.flatMap((file) => functionsIn(draw.root, file));
  const kinds = Object.keys(KINDS);
  for (const turn of kinds.keys()) {
    const kind = kinds[(number - 1 + turn) % kinds.length];
    const keyOf = ({ at }) => `${kind} ${JSON.stringify(at)}`;
    const fresh = functions.filter((one) => !draw.seen.has(keyOf(one)));
    const addsFirst = kind === "remove" && number % 8 === 0;
    const fitting = addsFirst ? undefined : draw.pick(fresh.filter((one) => KINDS[kind](one, number)));
    const drawn = fitting ?? (kind === "remove" && draw.pick(fresh.filter((one) => !one.isFrameworks)));
    if (!drawn) continue;
    draw.seen.add(keyOf(drawn));
    if (!fitting) return removalOfAdded(draw.root, drawn);
    return { kind, tool: "lsp_signature", args: { ...drawn.at, ...KINDS[kind](drawn, number) } };
  }
  return undefined;
}

/** Few calls pass a parameter that is unused. So every other removal is of one that is first added to every call. */
function removalOfAdded(root, { at, typed }) {
  const remove = typed.split(":")[0];
  const namesakes = (all) =>
    all.map((one) => one.at).filter(({ file_path, symbol }) => file_path === at.file_path && symbol === at.symbol);
  const finish = () => ({ ...namesakes(functionsIn(root, at.file_path))[namesakes(functions).indexOf(at)], remove });
  const prepare = { tool: "lsp_signature", args: { ...at, add: typed, value: "1" }, finish };
  return { kind: "add-remove", tool: "lsp_signature", args: { ...at, remove }, prepare };
}

function functionsIn(root, file_path) {
  const whole = readFileSync(path.join(root, file_path), "utf8");
  const isPython = /\.pyi?$/.test(file_path);
  const isTyped = /\.[cm]?tsx?$/.test(file_path) || /<script\b.*lang=.ts/.test(whole);
  const typed = isPython ? "zq_extra: int" : isTyped ? "_zqExtra: number" : "_zqExtra";
  return parse(root, file_path)
    .descendantsOfType([...FUNCTIONS, ...EXPRESSIONS])
    .flatMap((node) => {
      const name = nameOf(node);
      const head = node.parent.type === "decorated_definition" ? node.parent : node;
      if (!name || FIXED.test(name.text) || FIXED.test(whole.slice(head.startIndex, name.startIndex))) return [];
      // A function is drawn as often as any other, however many overloads it has.
      if (/@(\w+\.)?overload\b/.test(whole.slice(head.startIndex, name.startIndex))) return [];
      const at = { file_path, line: name.startPosition.row + 1, symbol: name.text };
      const hasReceiver =
        isPython &&
        head.parent.parent?.type === "class_definition" &&
        !/@staticmethod/.test(head.text.split("def ")[0]);
      return {
        at,
        typed,
        parameters: parametersOf(node).slice(Number(hasReceiver)),
        isFrameworks: isPython && FRAMEWORKS.test(whole.slice(head.startIndex, name.endIndex)),
        words: node.text.match(/[\w$]+/g),
      };
    });
}

function nameOf(node) {
  const { parent } = node;
  const name = FUNCTIONS.includes(node.type)
    ? node.childForFieldName("name")
    : (parent.childForFieldName("name") ??
      parent.childForFieldName("key") ??
      (parent.type === "assignment_expression" && parent.childForFieldName("left").childForFieldName("property")));
  return name && /^(?!exports$)[\w$#]+$/.test(name.text) ? name : undefined;
}

/** Two parameters of one group can change places. */
function parametersOf(node) {
  let section = 0;
  const list = node.childForFieldName("parameters")?.namedChildren ?? [node.childForFieldName("parameter")];
  return list.flatMap(({ text, type }) => {
    if (/^([*/]|\.\.\.)/.test(text) && type !== "comment") section++;
    if (/^([*/#]|\.\.\.|this\b)/.test(text)) return [];
    const [, name] = /^(?:(?:private|public|protected|readonly) )*([\w$]+)/.exec(text) ?? [];
    return { name, group: `${section} ${/default|optional/.test(type) || /=(?!>)/.test(text)}` };
  });
}
