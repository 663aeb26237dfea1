import { type Context, type Finding, findingText } from "../../core/api/index.ts";
import { underFile } from "./rows.ts";

export interface FileFinding extends Finding {
  path: string;
}

/** `(d0) L31 error Expected a list [ty invalid-argument-type]`, under its file's path. */
export function findingRows(
  ctx: Context,
  { path, ...finding }: FileFinding,
  previous: FileFinding | undefined,
): string[] {
  return underFile(ctx, { path }, previous, `${ctx.rows.diagnosticHandle(path, finding)} ${findingText(finding)}`);
}
