import type { Position } from "vscode-languageserver-protocol";
import type { Source } from "./source.ts";

export interface Word extends Position {
  name: string;
}

const BEYOND_ASCII = /[^\0-~]/;

/** Finds identifiers in text, given the characters that a language allows in them besides the usual ones. */
export class Words {
  private readonly extra: string;
  private readonly ascii: RegExp;
  private unicode: RegExp | undefined;

  constructor(extra = "") {
    this.extra = [...extra].map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join("");
    this.ascii = new RegExp(`[\\w${this.extra}]+`, "gu");
  }

  inText(text: string): string[] {
    return text.match(this.patternFor(text)) ?? [];
  }

  onLine(source: Source, line: number): Word[] {
    const text = source.line(line);
    return [...text.matchAll(this.patternFor(text))]
      .filter((match) => !/^\d/.test(match[0]))
      .map((match) => ({ name: match[0], line, character: match.index }));
  }

  /** The identifier that covers the position or ends at it. */
  at(source: Source, { line, character }: Position): Word | undefined {
    const text = source.line(line);
    const pattern = this.patternFor(text);
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (pattern.lastIndex < character) continue;
      pattern.lastIndex = 0;
      return match.index <= character && !/^\d/.test(match[0])
        ? { name: match[0], line, character: match.index }
        : undefined;
    }
    return undefined;
  }

  /** Each place that spells the name and is not part of a longer identifier. */
  occurrences(source: Source, name: string): Position[] {
    const { text } = source;
    const found: Position[] = [];
    for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + name.length)) {
      const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + name.length, at + name.length + 2)];
      const joined =
        this.inText(before).some((word) => before.endsWith(word)) ||
        this.inText(after).some((word) => after.startsWith(word));
      if (!joined) found.push(source.positionAt(at));
    }
    return found;
  }

  /** The full pattern takes milliseconds to compile, which most processes need never spend. */
  private patternFor(text: string): RegExp {
    if (!BEYOND_ASCII.test(text)) return this.ascii;
    this.unicode ??= new RegExp(`[\\p{L}\\p{N}\\p{M}_${this.extra}]+`, "gu");
    return this.unicode;
  }
}
