import { afterAll, afterEach, beforeAll } from "vitest";
import { Sandbox } from "../support/sandbox.ts";

/** One committed project and one agent for all the tests of a file. Each test's changes are taken back. */
export function sharedProject(files) {
  const project = {
    /** Replaces a text that the file must hold. */
    edit(name, from, to) {
      const text = project.box.read(name);
      if (!text.includes(from)) throw new Error(`${name} does not hold ${from}`);
      project.box.write({ [name]: text.replace(from, to) });
    },
  };
  beforeAll(async () => {
    project.box = new Sandbox(files).commit();
    project.box.git("tag", "start");
    Object.assign(project, await project.box.connect());
  });
  afterEach(() => {
    project.box.git("reset", "-q", "--hard", "start");
    project.box.git("clean", "-qfd");
  });
  afterAll(() => project.box.close());
  return project;
}

/** The stems of the test files that an answer of lsp_impact lists. */
export function testsIn(answer) {
  const rows = answer.slice(answer.search(/^tests \d/m)).match(/^ {2}\S.*/gm) ?? [];
  return rows.map((row) => row.replace(/^.*\/(test_)?|^ +|[._].*$/g, "")).sort();
}

export function withoutHandles(answer) {
  return answer.replace(/\[\d+\] /g, "");
}
