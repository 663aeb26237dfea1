import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

const STYLES: [RegExp, Style][] = [
  [/^\[[a-z].*\]$/gm, "dim"],
  [/(?<=^ *)(\[\d+\]|\(d\d+\))/gm, "cyan"],
  [/^(incomplete:|unresolved \d+:|unsupported:|note:)/gm, "yellow"],
  [/(?<=L\d+ )error\b/g, "red"],
  [/(?<=L\d+ )warning\b/g, "yellow"],
];

/** Prints an answer, in colour on a terminal. Control characters from source files never reach it. */
export function print(stream: NodeJS.WriteStream, text: string): void {
  const shown = stream.isTTY ? text.replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD") : text;
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const paint = (whole: string, [pattern, style]: [RegExp, Style]) =>
    whole.replace(pattern, (match) => styleText(style, match));
  stream.write(`${coloured ? STYLES.reduce(paint, shown) : shown}\n`);
}

/** One line that is written over, on a terminal only. */
export function showProgress(stream: NodeJS.WriteStream): { update(message: string): void; clear(): void } {
  let shown = false;
  const write = (text: string) => {
    stream.cursorTo(0);
    stream.clearLine(0);
    stream.write(text.slice(0, (stream.columns || 80) - 1));
  };
  return {
    update(message) {
      shown = stream.isTTY;
      if (shown) write(message);
    },
    clear: () => void (shown && write("")),
  };
}
