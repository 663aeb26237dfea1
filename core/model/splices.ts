/** The text between two offsets. */
export interface Span {
  start: number;
  end: number;
}

/** A replacement of the text between two UTF-16 offsets. */
export interface Splice extends Span {
  text: string;
}

export function spliced(text: string, splices: Splice[]): string {
  const parts = splices.map((splice, index) => text.slice(splices[index - 1]?.end ?? 0, splice.start) + splice.text);
  return parts.join("") + text.slice(splices.at(-1)?.end ?? 0);
}

/** The splices that turn the new text back into the old. Their offsets say where the new text lies. */
export function inverted(text: string, splices: Splice[]): Splice[] {
  let shift = 0;
  return splices.map((splice) => {
    const start = splice.start + shift;
    shift += splice.text.length - (splice.end - splice.start);
    return { start, end: start + splice.text.length, text: text.slice(splice.start, splice.end) };
  });
}

/** Whether a splice lies in or right beside the text between two offsets. */
export function touches(splices: Splice[], start: number, end: number): boolean {
  return splices.some((splice) => splice.start <= end && start <= splice.end);
}
