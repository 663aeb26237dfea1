import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Caveat } from "../model/caveats.ts";
import { clip, groupBy } from "../model/lists.ts";
import type { ImportGraph } from "./imports.ts";

/** What a change may break, and what it did. */
export interface Impact {
  /** The files for which `wanted` holds that differ from the last commit, from a revision, or within `a..b`. */
  changes(wanted: (file: string) => boolean, since?: string): Promise<TextChange[]>;
  /** The other files that changes on disk could have broken, likeliest first. By default the reach is `direct`. */
  dependents(changes: TextChange[], reach?: Reach): Promise<string[]>;
  /** The names that the changes removed, and those whose declarations they touched. */
  touchedNames(changes: TextChange[]): Promise<string[]>;
  /** The import graph of the checkout around a folder. Imports still lead to the files that are `gone`. */
  imports(folder: string, gone?: string[]): Promise<ImportGraph>;
  /** The words by which an import names a file or a folder. */
  moduleNames(file: string): string[];
  /** The findings that a file has after a change and did not have before it. */
  newErrors(before: CheckedText | undefined, after: CheckedText, options?: { keepsMeaning?: boolean }): Finding[];
}

/** The files that spell a touched name; those and the direct importers; or those and the importers at any remove. */
export type Reach = "likely" | "direct" | "all";

/** A file's text before and after a change; nothing where it did not exist. */
export interface TextChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export interface CheckedText {
  text: string;
  findings: Finding[];
}

export interface Finding extends Diagnostic {
  message: string;
  /** Who reported it. */
  server: string;
}

/** One checker's or server's word on a file. Silence must never read as a clean file. */
export type Verdict =
  { state: "settled"; diagnostics: Diagnostic[] } | { state: "unconfirmed"; diagnostics: Diagnostic[]; reason: Caveat };

export interface FileReport {
  path: string;
  findings: Finding[];
  /** Why the findings may not be all. A file is clean only if there is no gap and no finding. */
  gaps: Caveat[];
  /** The servers and checkers that looked. */
  by: string[];
  /** The most thorough thing that checked it. `syntax` always comes with a gap. */
  basis: "server" | "checker" | "syntax";
  /** Set when nothing checked the file at all. */
  failure?: Error;
}

/** By the protocol's DiagnosticSeverity, from 1. */
export const SEVERITIES = ["error", "warning", "information", "hint"] as const;

/** The protocol leaves a missing severity to the client, and hiding an error would be worse than showing a hint. */
export function severityOf(finding: Finding): number {
  return finding.severity ?? 1;
}

/** Without those that only repeat what another checker has said of the same place. They are of one file. */
export function distinctFindings<F extends Finding>(findings: F[]): F[] {
  const repeats = (one: F, first: F) => {
    // A server that passes on its compiler's errors finds some of them itself, and marks another part of the line.
    if (one.server === first.server) return one.source !== first.source && severityOf(one) + severityOf(first) === 2;
    const names = [...first.message.matchAll(/['"`]([\p{L}\p{N}_$]+)['"`]/gu)].map(([, name]) => name);
    const sharesName = one.message.split(/[^\p{L}\p{N}_$]+/u).some((word) => names.includes(word));
    return (
      sharesName && one.range.start.character === first.range.start.character && severityOf(one) >= severityOf(first)
    );
  };
  return [...groupBy(findings, ({ range }) => range.start.line).values()].flatMap((line) => {
    const kept: F[] = [];
    for (const one of line) if (!kept.some((first) => repeats(one, first))) kept.push(one);
    return kept;
  });
}

/** A finding's row without a handle, and below it the source line if that is given. */
export function findingText(finding: Finding, sourceLine = ""): string {
  const { range, message, source, code, server } = finding;
  const origin = [source && source !== "lsp" ? source : server, code]
    .filter((part) => part !== undefined && part !== "")
    .join(" ");
  const text = clip(message.replace(/\s+/g, " ").trim(), server === "hsp" ? 800 : 400);
  const row = `L${range.start.line + 1} ${SEVERITIES[severityOf(finding) - 1]} ${text} [${origin}]`;
  return sourceLine ? `${row}\n    ${sourceLine}` : row;
}
