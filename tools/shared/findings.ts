import type { Context, Finding } from "../../core/api/index.ts";
import { clip, underFile } from "./rows.ts";

/** By the protocol's DiagnosticSeverity, from 1. */
export const SEVERITIES = ["error", "warning", "information", "hint"] as const;

export interface FileFinding extends Finding {
  path: string;
}

/** The protocol leaves a missing severity to the client, and hiding an error would be worse than showing a hint. */
export function severityOf(finding: Finding): number {
  return finding.severity ?? 1;
}

/** `(d0) L31 error Expected a list [ty invalid-argument-type]`, under its file's path. */
export function findingRows(
  ctx: Context,
  { path, ...finding }: FileFinding,
  previous: FileFinding | undefined,
): string[] {
  const { server, ...diagnostic } = finding;
  return underFile(
    ctx,
    { path },
    previous,
    `${ctx.diagnosticHandle(path, diagnostic, server)} ${findingText(finding)}`,
  );
}

/** A finding's row without a handle. */
export function findingText(finding: Finding): string {
  const { range, message, source, code, server } = finding;
  const origin = [source && source !== "lsp" ? source : server, code]
    .filter((part) => part !== undefined && part !== "")
    .join(" ");
  const text = clip(message.replace(/\s+/g, " ").trim(), 400);
  return `L${range.start.line + 1} ${SEVERITIES[severityOf(finding) - 1]} ${text} [${origin}]`;
}
