import { spawnSync } from "node:child_process";
import { beforeAll, expect } from "vitest";
import { confirmation, sharedProject, treeOf } from "../edits/support.ts";
import { HEAVY, INSTALLED } from "../support/sandbox.ts";

/** A shared project whose edits are judged by what its program does before and after them. */
export function runnableProject(base, env = {}) {
  const project = sharedProject(base, env);
  /** What a shell command prints. It must succeed. */
  const run = (command) => {
    const options = { shell: true, cwd: project.box.root, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(command, {
      ...options,
      env: { ...process.env, ...HEAVY, PYTHONDONTWRITEBYTECODE: "1" },
    });
    expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  return Object.assign(project, {
    run,
    /** The edit applies with no doubt, and the command prints what it did before. Returns the preview. */
    async keepsWorking(command, tool, args) {
      const before = run(command);
      const preview = await project.apply(tool, args);
      expect(run(command), preview).toBe(before);
      return preview;
    },
    /** The edit is held back by doubts. Returns the `path:L1` of each, the preview, and a way to settle them. */
    async doubts(tool, args) {
      const before = treeOf(project.box);
      const preview = await project.call(tool, args);
      const { stage } = confirmation(preview);
      expect(await project.fail("lsp_confirm", { stage }), preview).toMatch(/doubts? (is|are) open/);
      expect(treeOf(project.box)).toEqual(before);
      const [, section = ""] = /^unresolved \d+.*\n((?: .*\n)+)/m.exec(preview) ?? [];
      const rows = [...section.matchAll(/^ {2}\(u\d+\) (.+?:L\d+)/gm)].map(([, where]) => where);
      return { rows, preview, settle: (choice) => project.call("lsp_confirm", { stage, ...choice }) };
    },
  });
}

export const rename = (project, command, target, new_name = "fresh") =>
  project.keepsWorking(command, "lsp_rename", { ...(typeof target === "string" ? { target } : target), new_name });

/** A runnable project in which builds may run. */
export function trustedProject(base, env = INSTALLED) {
  const project = runnableProject(base, env);
  beforeAll(() => void project.box.allowBuilds());
  return project;
}
