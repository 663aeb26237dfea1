import { spawnSync } from "node:child_process";
import path from "node:path";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { typescript } from "../support/languages.ts";
import { HSP, INSTALLED, REPOSITORY, TOOLS } from "../support/sandbox.ts";
import { inSandbox, insist, inTurn, ripgrepPass, startNode, timed } from "./measure.ts";
import { PROJECTS } from "./projects.ts";
import { rawClient } from "./raw.ts";

const ROUNDS = 31;

/** Each edit gives the function a parameter that its callers lack. `full` is the command line's check of the project. */
const EDITS = {
  rxjs: {
    name: "isFunction",
    old: "isFunction(value: any)",
    new: "isFunction(value: any, more: number)",
    full: [
      "tsc 5",
      path.join(TOOLS, "npm/node_modules/typescript/lib/tsc.js"),
      "--noEmit",
      "--incremental",
      "false",
      "-p",
      "src/tsconfig.esm.json",
    ],
  },
  rich: {
    name: "cell_len",
    old: "def cell_len(text: str,",
    new: "def cell_len(text: str, more: int,",
    full: ["basedpyright", path.join(REPOSITORY, "node_modules/basedpyright/index.js"), "rich"],
  },
};

export default async function (figure) {
  for (const [project, edit] of Object.entries(EDITS))
    await inSandbox({ ...(PROJECTS[project].server === "ty" && INSTALLED), ...PATIENT }, (box) =>
      editToReport(figure, box, project, edit),
    );
  await inSandbox({}, (box) => commandHooks(figure, box));
}

async function editToReport(figure, box, project, edit) {
  const { server, fill, file } = PROJECTS[project];
  fill(box);
  const original = box.commit().read(file);
  // No text comes twice, so that no server can answer from memory.
  let texts = 0;
  const comment = () => `${server === "ty" ? "#" : "//"} Text ${texts++}.\n`;
  const broken = () => original.replace(edit.old, edit.new) + comment();
  const connection = await box.connect();
  const agent = agentIn(box, { connection });
  const files = box
    .git("grep", "-lw", edit.name, "--", server === "ty" ? "*.py" : "src/*.ts")
    .trim()
    .split("\n");
  const raw = await rawClient(server, box.root);
  const check = async (text) => {
    await raw.send(file, text);
    return (await Promise.all(files.map((one) => raw.diagnostics(one))))
      .flat()
      .filter(({ severity }) => severity === 1);
  };
  for (const one of files) await raw.send(one);
  const old = (await check(original)).length;
  const call = { tool_name: "Write", tool_input: { file_path: file } };
  let report;
  const tasks = {
    before: () => agent.hook("tool.before", call),
    async breaking() {
      report = await agent.hook("tool.after", call);
      insist(/introduced \d\d+ errors/.test(report), report);
    },
    rest: () => agent.hook("session.stop"),
    harmless: async () => insist((await agent.write(file, original + comment())) === "", "a report after a comment"),
    direct: async () => insist((await check(broken())).length > old + 9, "the raw server saw no break"),
    ripgrep: () => ripgrepPass(box.root, edit.name),
  };
  // The other importers are checked in the background, which must not run into the next timing.
  const drain = async () => insist((await agent.hook("session.stop")) === "", "errors that the first report lacked");
  const untimed = {
    breaking: () => box.write({ [file]: broken() }),
    async harmless() {
      insist((await agent.write(file, original)) === "", "a report after the mend");
      await drain();
    },
    direct: () => drain().then(() => check(original)),
  };
  const cold = await inTurn(1, tasks, untimed);
  const { before, breaking, rest, harmless, direct, ripgrep } = await inTurn(ROUNDS, tasks, untimed);
  await raw.close();
  const [checker, ...args] = edit.full;
  const full = await timed(() => spawnSync(process.execPath, args, { cwd: box.root, stdio: "ignore" }));
  figure(`edit to report (${project}, ${/\d+ errors in \d+ files/.exec(report)[0]})`, {
    value: breaking,
    limit: 1.5 * direct + ripgrep,
    rule: "1.5 x raw + ripgrep",
    beside: {
      [`raw, ${files.length} files`]: direct,
      ripgrep,
      [`full ${checker}`]: full,
      "the hook before the edit": before,
      "the first edit, cold": cold.breaking,
    },
  });
  figure(`from that report to the last importer (${project})`, { value: rest });
  figure(`a harmless edit, both hooks (${project})`, { value: harmless });
}

async function commandHooks(figure, box) {
  box.write(typescript.files).commit();
  const hook = (tool_name, tool_input) => () => {
    const input = JSON.stringify({ session_id: "session", cwd: box.root, tool_name, tool_input });
    const { status, stdout, stderr } = spawnSync(process.execPath, [HSP, "hook", "stdin", "tool.after"], {
      env: box.env,
      input,
    });
    insist(status === 0 && stdout.length + stderr.length === 0, `${stdout}${stderr}`);
  };
  const { node, idle, shell, search } = await inTurn(21, {
    node: startNode,
    idle: hook("Glob", { pattern: "*.ts" }),
    shell: hook("Bash", { command: "./nothing" }),
    search: hook("Grep", { pattern: "total" }),
  });
  figure("a command hook with nothing to do", {
    value: idle,
    limit: 2 * node,
    rule: "2 x node -e 0",
    beside: { "node -e 0": node },
  });
  figure("a command hook after a shell command that changed nothing", { value: shell });
  figure("a command hook after a search for an identifier, with no warm server", { value: search });
}
