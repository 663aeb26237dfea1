import type { Position } from "vscode-languageserver-protocol";
import type { Source } from "./source.ts";

export interface Word extends Position {
  name: string;
}

/** Finds identifiers in text, given the characters that a language allows in them besides the usual ones. */
export class Words {
  private readonly all: RegExp;
  private readonly last: RegExp;
  private readonly first: RegExp;

  constructor(extra = "") {
    const letter = `[\\p{L}\\p{N}\\p{M}_${[...extra].map((c) => `\\u{${c.codePointAt(0)?.toString(16)}}`).join("")}]`;
    this.all = new RegExp(`${letter}+`, "gu");
    this.last = new RegExp(`${letter}$`, "u");
    this.first = new RegExp(`^${letter}`, "u");
  }

  inText(text: string): string[] {
    return text.match(this.all) ?? [];
  }

  onLine(source: Source, line: number): Word[] {
    return [...source.line(line).matchAll(this.all)]
      .filter((match) => !/^\d/.test(match[0]))
      .map((match) => ({ name: match[0], line, character: match.index }));
  }

  /** The identifier that covers the position or ends at it. */
  at(source: Source, { line, character }: Position): Word | undefined {
    return this.onLine(source, line).find(
      (word) => word.character <= character && character <= word.character + word.name.length,
    );
  }

  /** Each place that spells the name and is not part of a longer identifier. */
  occurrences(source: Source, name: string): Position[] {
    const { text } = source;
    const found: Position[] = [];
    for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + name.length)) {
      const end = at + name.length;
      if (!this.last.test(text.slice(Math.max(0, at - 2), at)) && !this.first.test(text.slice(end, end + 2)))
        found.push(source.positionAt(at));
    }
    return found;
  }
}
