import { expect, test } from "vitest";
import { agentIn, PATIENT } from "./hooks.ts";
import { INSTALLED, rows, sandbox } from "./sandbox.ts";

/** What the report after edits must do on every route. `signature` is a file, a text in it and one that breaks `callers`. */
export function reportSuite(server, language, { signature, callers, comment = "//", env = {} }) {
  test(`${server}: a break is reported once, and a harmless edit is silent`, async () => {
    const [file, before, after] = signature;
    const box = sandbox(language.files, { ...env, ...PATIENT });
    box.write({ [language.broken[0]]: language.broken[1] }).commit();
    expect((await box.hsp(["trust", "--yes"])).status).toBe(0);
    const agent = agentIn(box, { connection: await box.connect() });
    const addComment = (name) => agent.write(name, `${comment} A note.\n${box.read(name)}`);

    expect(await addComment(language.broken[0]), "an old error, on the very first edit").toBe("");
    expect(await addComment(file)).toBe("");
    const report = await agent.replace(file, before, after);
    expect(rows(report), report).toEqual(callers);
    expect(await agent.hook("tool.batch")).toBe("");
    expect(await addComment(language.pay), "an error that was told").toBe("");
    expect(await agent.replace(file, after, before)).toBe("");
    const again = await agent.shell("./rewrite", () => box.write({ [file]: box.read(file).replace(before, after) }));
    expect(new Set(rows(again)).size, again).toBe(callers.length);
  });
}

/** The report after an edit has one row, in code that the build leaves out. */
export async function expectInactiveUse(files, edit, place) {
  const box = sandbox(files, { ...INSTALLED, ...PATIENT }).allowBuilds();
  const report = await agentIn(box.commit(), { connection: await box.connect() }).replace(...edit);
  expect(rows(report), report).toEqual([place]);
  expect(report).toContain("(in a branch that this build leaves out)");
}
