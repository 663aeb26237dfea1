import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { Language, Parser } from "web-tree-sitter";

const GRAMMARS = path.dirname(createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm"));

setFlagsFromString("--liftoff-only");
await Parser.init();
const load = (name) => Language.load(path.join(GRAMMARS, `tree-sitter-${name}.wasm`));
const [python, typescript] = [await load("python"), await load("typescript")];

/** The syntax tree of a Python file or a script, read apart from the tools' own queries. */
export function parse(root, file) {
  return new Parser().setLanguage(/\.pyi?$/.test(file) ? python : typescript).parse(codeOf(root, file)).rootNode;
}

/** A file's text. A component's markup and styles are blanked. */
export function codeOf(root, file) {
  const whole = readFileSync(path.join(root, file), "utf8");
  return /\.(vue|svelte)$/.test(file)
    ? whole.replace(/(^|<\/script>).*?(<script\b[^\n]*>|$)/gs, (markup) => markup.replace(/[^\n]/g, " "))
    : whole;
}
