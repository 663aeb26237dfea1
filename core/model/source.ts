import type { Position } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";

/** One version of a file's text, without its byte-order mark. */
export class Source {
  private readonly document: TextDocument;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly hasBom = false,
  ) {
    this.document = TextDocument.create(path, "", 0, text);
  }

  get lineCount(): number {
    return this.document.lineCount;
  }

  /** The line without its ending; empty past the end. */
  line(line: number): string {
    return line < this.lineCount ? this.document.getText(this.document.getLineRange(line)) : "";
  }

  offsetAt(position: Position): number {
    return this.document.offsetAt(position);
  }

  positionAt(offset: number): Position {
    return this.document.positionAt(offset);
  }
}

/** Characters that some servers count as line breaks and the protocol does not. */
export const ODD_BREAKS = /[\u0085\u2028\u2029]/g;

/** Whether a manifest's pattern matches at the offset. It may look behind. */
export function matchesAt(pattern: string, text: string, offset: number): boolean {
  return Object.assign(new RegExp(pattern, "y"), { lastIndex: offset }).test(text);
}
