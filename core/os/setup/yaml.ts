import { isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { messageOf, type Problem } from "../../model/errors.ts";
import { readSource } from "../disk.ts";

/** A value that its schema does not allow. */
export interface Violation {
  /** The keys that lead to the value. */
  path: string[];
  message: string;
}

/** Reads a YAML or JSON file as plain data. */
export function readData(file: string): { data: unknown } | { problem: Problem } {
  try {
    const { document, lineAt } = parse(file);
    const [error] = document.errors;
    // The round trip refuses an alias that holds itself.
    if (!error) return { data: JSON.parse(JSON.stringify(document.toJS())) };
    return { problem: { file, line: lineAt(error.pos[0]), message: `${error.message}${syntaxHint(error.code)}` } };
  } catch (error) {
    const hint = error instanceof ReferenceError ? '; put text that starts with * in quotes, as in "*.py"' : "";
    return { problem: { file, message: messageOf(error).replace(`${file} `, "").replace(/\n.*/s, "") + hint } };
  }
}

/** Gives each violation the line of its key, or else of the nearest key above it that the file has. */
export function locateViolations(file: string, violations: Violation[], at: string[] = []): Problem[] {
  const lineOf = (keys: string[]) => {
    const { document, lineAt } = parse(file);
    const nodes = keys.map((key, index) => {
      const parent = document.getIn(keys.slice(0, index), true);
      return isMap(parent)
        ? parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key
        : document.getIn(keys.slice(0, index + 1), true);
    });
    return lineAt(nodes.findLast(isNode)?.range?.[0] ?? 0);
  };
  const readable = violations.length > 0 && "data" in readData(file);
  return violations.slice(0, 20).map(({ path, message }) => ({
    file,
    line: readable ? lineOf([...at, ...path]) : undefined,
    key: [...at, ...path].join("."),
    message,
  }));
}

function parse(file: string) {
  const lineCounter = new LineCounter();
  const document = parseDocument(readSource(file).text, { lineCounter, prettyErrors: false, logLevel: "error" });
  return { document, lineAt: (offset: number) => lineCounter.linePos(offset).line };
}

function syntaxHint(code: string): string {
  if (code === "TAB_AS_INDENT") return "; indent with spaces";
  if (code === "DUPLICATE_KEY") return "; remove one of the two";
  return "; check the indentation, brackets and quotes here and on the line above";
}
