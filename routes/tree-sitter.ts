import type { SharedModules } from "../core/api/index.ts";
import { SyntaxAnswers } from "./tree-sitter/answers.ts";

/** Stands in for the server of any route that has a grammar and no server that may run. */
export default { answerer: (ctx) => new SyntaxAnswers(ctx) } satisfies SharedModules["tree-sitter"];
