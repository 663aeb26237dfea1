import { basename } from "node:path";
import type { Context, Place } from "../../core/api/index.ts";
import { isCodeFile } from "./planned.ts";

const PROSE =
  /\.(md|markdown|mdx|rst|txt|adoc|asciidoc|org|tex|pod|rdoc|\d)$|\.(md|rst)\.inc?$|^(readme|license|licence|copying|notice|authors|contributors|todo)\b/i;
const HISTORY = /^(change(log|s)?|history|news|release[-_ ]?notes?|releases|whatsnew|upgrad(e|ing))\b/i;
const HISTORY_FOLDER = /(^|\/)(\.?change(log|s|set)(\.d)?|news(fragments)?|release[-_]?notes|releases|whatsnew)\//i;
const GENERATED =
  /\.(lock|map|sum|log|snap|po|pot|svg|patch|diff|min\.\w+)$|[-.]lock\.(json|ya?ml)$|^npm-shrinkwrap\.json$/i;
/** Nobody mends a source map or a bundle by hand. */
const GENERATED_LINE_LENGTH = 1000;

/** Whether the file is documentation. Some build files end in .txt too. */
export function isProse(file: string): boolean {
  return (
    (PROSE.test(basename(file)) || HISTORY.test(basename(file))) &&
    !/^(CMakeLists|requirements.*|constraints.*)\.txt$/i.test(basename(file))
  );
}

/** Whether the file tells of earlier versions, whose names and paths stay as they were. */
export function isHistory(ctx: Context, file: string): boolean {
  return !isCodeFile(ctx, file) && (HISTORY.test(basename(file)) || HISTORY_FOLDER.test(ctx.display(file)));
}

/** Whether a program wrote the place's line, and will write it again. */
export function isGenerated(ctx: Context, { path, line }: Place): boolean {
  return GENERATED.test(basename(path)) || ctx.source(path).line(line).length > GENERATED_LINE_LENGTH;
}
