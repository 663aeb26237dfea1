import { expect, test } from "vitest";
import { confirmation } from "../edits/support.ts";
import { archive } from "../support/sandbox.ts";

const CHANGE = /«(.*?)→(.*?)»/gs;
const DOUBT = "‽";

/**
 * Makes tests of signature changes in a runnable project. A case's files show each change as `«before→after»`, and
 * mark each line that is a doubt with `‽`. Doubts are settled as `settle` says, and are included unless it is given.
 * `command` must print the same before and after.
 */
export function signatureCases(project, command) {
  return (title, args, text, { settle = { include: "unresolved" }, run = command, endings = "\n" } = {}) =>
    test(title, async () => {
      const files = Object.entries(archive(text));
      const version = (side) =>
        Object.fromEntries(
          files.map(([name, own]) => [name, own.replace(CHANGE, side).replaceAll(DOUBT, "").replaceAll("\n", endings)]),
        );
      const doubts = files.flatMap(([name, own]) =>
        own
          .replace(CHANGE, "$1")
          .split("\n")
          .flatMap((line, index) => (line.includes(DOUBT) ? `${name}:L${index + 1}` : [])),
      );
      project.use(version("$1"));
      const printed = project.run(run);
      const preview = await project.call("lsp_signature", args);
      const [, section = ""] = /^unresolved \d+.*\n((?: .*\n)+)/m.exec(preview) ?? [];
      const rows = [...section.matchAll(/^ {2}\(u\d+\) (.+?:L\d+)/gm)].map(([, where]) => where);
      expect(rows.sort(), preview).toEqual(doubts.sort());
      const { stage } = confirmation(preview);
      const { text: confirmed, isError } = await project.attempt("lsp_confirm", { stage, ...(rows[0] && settle) });
      expect(isError, `${preview}\n${confirmed}`).toBe(false);
      expect(Object.fromEntries(files.map(([name]) => [name, project.box.read(name)])), preview).toEqual(version("$2"));
      expect(project.run(run)).toBe(printed);
    });
}
