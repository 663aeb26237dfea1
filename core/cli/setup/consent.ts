import { createInterface } from "node:readline/promises";
import { quote } from "shell-quote";

/** Asks a yes-or-no question on the terminal. Anything but yes, the end of input included, is no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** A command on one line, as a shell would take it. */
export function commandLine(command: string[]): string {
  return command.map((word) => (/^[\w@%+=:,./${}-]+$/.test(word) ? word : visible(quote([word])))).join(" ");
}

/** Text from a project must not be able to hide or fake a line of what the user is asked to approve. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
