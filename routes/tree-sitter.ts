import type { Context } from "../core/api/index.ts";
import { SyntaxAnswers } from "./tree-sitter/answers.ts";
import { importsByName } from "./tree-sitter/imports.ts";

/** Stands in for the server of any route that has a grammar and no server that may run, and for a missing import reader. */
export default { answerer: (ctx: Context) => new SyntaxAnswers(ctx), imports: importsByName };
