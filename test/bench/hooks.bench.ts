import { spawnSync } from "node:child_process";
import path from "node:path";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { typescript } from "../support/languages.ts";
import { HSP, INSTALLED, REPOSITORY, TOOLS } from "../support/sandbox.ts";
import { inSandbox, insist, median, middle, nodeStart, ripgrepPass, timed } from "./measure.ts";
import { PROJECTS } from "./projects.ts";
import { rawClient } from "./raw.ts";

const ROUNDS = 21;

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
  const comment = (round) => `${server === "ty" ? "#" : "//"} Round ${round}.\n`;
  const broken = (round) => original.replace(edit.old, edit.new) + comment(round);
  const connection = await box.connect();
  const agent = agentIn(box, { connection });
  const times = { before: [], breaking: [], harmless: [] };
  let report;
  for (let round = 0; round <= ROUNDS; round++) {
    const call = { tool_name: "Write", tool_input: { file_path: file } };
    times.before.push(await timed(() => agent.hook("tool.before", call)));
    box.write({ [file]: broken(round) });
    times.breaking.push(await timed(async () => (report = await agent.hook("tool.after", call))));
    insist(/introduced \d\d+ errors/.test(report), report);
    insist((await agent.write(file, original)) === "", "a report after the mend");
    times.harmless.push(
      await timed(async () =>
        insist((await agent.write(file, original + comment(round))) === "", "a report after a comment"),
      ),
    );
  }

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
  const direct = await median(
    ROUNDS,
    async (round) => insist((await check(broken(round))).length > old + 9, "the raw server saw no break"),
    () => check(original),
  );
  await raw.close();
  const ripgrep = await ripgrepPass(box.root, edit.name);
  const [checker, ...args] = edit.full;
  const full = await timed(() => spawnSync(process.execPath, args, { cwd: box.root, stdio: "ignore" }));
  figure(`edit to report (${project}, ${/\d+ errors in \d+ files/.exec(report)[0]})`, {
    value: middle(times.breaking.slice(1)),
    limit: 1.5 * direct + ripgrep,
    rule: "1.5 x raw + ripgrep",
    beside: {
      [`raw, ${files.length} files`]: direct,
      ripgrep,
      [`full ${checker}`]: full,
      "the hook before the edit": middle(times.before),
      "the first edit, cold": times.breaking[0],
    },
  });
  figure(`a harmless edit, both hooks (${project})`, { value: middle(times.harmless) });
}

async function commandHooks(figure, box) {
  box.write(typescript.files).commit();
  const hook = async (kind, tool_name, tool_input) => {
    const input = JSON.stringify({ session_id: "session", cwd: box.root, tool_name, tool_input });
    const run = () => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [HSP, "hook", "stdin", kind], {
        env: box.env,
        input,
      });
      insist(status === 0 && stdout.length + stderr.length === 0, `${stdout}${stderr}`);
    };
    run();
    return median(15, run);
  };
  const node = await nodeStart();
  figure("a command hook with nothing to do", {
    value: await hook("tool.after", "Grep", { pattern: "total" }),
    limit: 2 * node,
    rule: "2 x node -e 0",
    beside: { "node -e 0": node },
  });
  figure("a command hook after a shell command that changed nothing", {
    value: await hook("tool.after", "Bash", { command: "./nothing" }),
  });
}
