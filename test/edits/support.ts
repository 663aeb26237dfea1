import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { Sandbox } from "../support/sandbox.ts";

export const TSCONFIG = {
  "tsconfig.json":
    '{ "compilerOptions": { "strict": true, "target": "es2022", "module": "preserve", "resolveJsonModule": true, "types": [] } }',
};

/** Everything under the project but git's own: the bytes and mode of each file, the target of each link, and each folder. */
export function treeOf(box, folder = "") {
  const entries = readdirSync(box.path(folder)).filter((name) => name !== ".git");
  return Object.assign(
    {},
    ...entries.map((name) => {
      const file = path.join(folder, name);
      const stats = lstatSync(box.path(file));
      if (stats.isSymbolicLink()) return { [file]: `link to ${readlinkSync(box.path(file))}` };
      if (stats.isDirectory()) return { [`${file}/`]: "", ...treeOf(box, file) };
      return { [file]: `${stats.mode.toString(8)} ${readFileSync(box.path(file), "latin1")}` };
    }),
  );
}

/** One project, agent and set of servers for all the tests of a block. `use` leaves it with just the given files. */
export function sharedProject(base, env = {}) {
  const project = {
    use(files) {
      const { box } = project;
      const isKept = (file) =>
        Object.keys(base).some((name) => name === file || (file.endsWith("/") && name.startsWith(file)));
      for (const file of Object.keys(treeOf(box)).reverse())
        if (!isKept(file)) rmSync(box.path(file), { recursive: true });
      return box.write(files);
    },
    /** Previews an edit, which must write nothing and be clean, and confirms it. */
    async apply(tool, args) {
      const before = treeOf(project.box);
      const preview = await project.call(tool, args);
      expect(treeOf(project.box), preview).toEqual(before);
      expect(preview).toMatch(/^new errors 0 /m);
      const confirmed = await project.call("lsp_confirm", confirmation(preview));
      expect(confirmed, preview).toMatch(/^new errors 0\b/m);
      expect(preview + confirmed).not.toMatch(/^incomplete|^unresolved|force=|"force"/m);
      return preview;
    },
  };
  beforeAll(async () => {
    project.box = new Sandbox(base, env);
    project.box.git("init", "-q");
    Object.assign(project, await project.box.connect());
  });
  afterAll(() => project.box.close());
  return project;
}

/** The arguments of the first lsp_confirm call that an answer spells out. */
export function confirmation(answer) {
  const [, args] = /lsp_confirm (\{.*\})/.exec(answer) ?? [];
  expect(args, answer).toBeDefined();
  return JSON.parse(args);
}
