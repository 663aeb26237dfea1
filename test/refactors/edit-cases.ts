import { expect, test } from "vitest";
import { dedent } from "../support/sandbox.ts";

/** One test for each case: a name, the file before, the arguments, and the whole file afterwards. */
export function testEdits(project, file, cases) {
  test.each(cases)(`${file}: %s`, async (_, before, args, after) => {
    const whole = (text) => (text.startsWith("\n") ? `${dedent(text)}\n` : text);
    const box = project.use({ [file]: whole(before) });
    const preview = await project.apply("lsp_edit", { file_path: file, ...args });
    expect(box.read(file), preview).toBe(whole(after));
  });
}

export const remove = (symbol) => ({ symbol, action: "delete" });
export const replace = (symbol, text) => ({ symbol, action: "replace", text });
export const before = (symbol, text) => ({ symbol, action: "before", text });
export const after = (symbol, text) => ({ symbol, action: "after", text });

/** The names in an answer of lsp_outline with `unused`. */
export function unusedNames(answer) {
  return [...answer.matchAll(/^ {2}\[\d+\] L\d+ \w+ (\S+)/gm)].map(([, name]) => name);
}
