import { type Context, type Finding, findingText } from "../../core/api/index.ts";
import { underFile } from "./rows.ts";

export interface FileFinding extends Finding {
  path: string;
}

/** `(d0) L31 error Expected a list [ty invalid-argument-type]`, under its file's path and above its source line. */
export function findingRows(
  ctx: Context,
  { path, ...finding }: FileFinding,
  previous: FileFinding | undefined,
): string[] {
  const text = findingText(finding, ctx.excerpt({ path, ...finding.range.start }));
  return underFile(ctx, { path }, previous, `${ctx.rows.diagnosticHandle(path, finding)} ${text}`);
}
