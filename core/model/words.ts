import type { Position } from "vscode-languageserver-protocol";
import type { Source } from "./source.ts";

export interface Word extends Position {
  name: string;
}

/** Finds identifiers in text, given the characters that a language allows in them besides the usual ones. */
export class Words {
  private readonly pattern: RegExp;

  constructor(extra = "") {
    const escaped = [...extra].map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join("");
    this.pattern = new RegExp(`[\\p{L}\\p{N}\\p{M}_${escaped}]+`, "gu");
  }

  inText(text: string): string[] {
    return text.match(this.pattern) ?? [];
  }

  onLine(source: Source, line: number): Word[] {
    return [...source.line(line).matchAll(this.pattern)]
      .filter((match) => !/^\d/.test(match[0]))
      .map((match) => ({ name: match[0], line, character: match.index }));
  }

  /** The identifier that covers the position or ends at it. */
  at(source: Source, { line, character }: Position): Word | undefined {
    for (const { 0: name, index } of source.line(line).matchAll(this.pattern))
      if (index + name.length >= character)
        return index <= character && !/^\d/.test(name) ? { name, line, character: index } : undefined;
    return undefined;
  }

  /** Each place that spells the name and is not part of a longer identifier. An escape such as `\n` ends a word. */
  occurrences(source: Source, name: string, most = Number.POSITIVE_INFINITY): Position[] {
    const { text } = source;
    const found: Position[] = [];
    for (
      let at = text.indexOf(name);
      at >= 0 && name && found.length < most;
      at = text.indexOf(name, at + name.length)
    ) {
      const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + name.length, at + name.length + 2)];
      const joined =
        (!/\\[nrt]$/.test(before) && this.inText(before).some((word) => before.endsWith(word))) ||
        this.inText(after).some((word) => after.startsWith(word));
      if (!joined) found.push(source.positionAt(at));
    }
    return found;
  }
}
