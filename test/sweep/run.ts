/**
 * Makes seeded edits in a real checkout, one at a time, and runs the project's own checks after each.
 * docs/sweeps.md has the method. It exits with 1 if an edit that applied without `force` broke anything, or if
 * too few applied with no doubt.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { Command } from "commander";
import { INSTALLED, Sandbox } from "../support/sandbox.ts";
import { Draw } from "./draw.ts";

/** A test that is no longer found fails nothing, so the counts that test runners print must stay as well. */
const COUNTS = /\d+ pass(ed|ing)\b|^\W*pass \d+|^ok\s+\S+/gm;

const program = new Command("npm run sweep --")
  .argument("<checkout>", "a git checkout with no uncommitted change, and its dependencies installed")
  .requiredOption("--check <command...>", "shell commands that must pass: the project's compiler and tests")
  .requiredOption("--files <globs...>", "the files to draw symbols and moves from")
  .option("--seed <number>", "the same seed draws the same edits", "1")
  .option("--edits <kind>", "renames, or another file in test/sweep/edits", "renames")
  .option("--count <number>", "how many edits, if not as many as usual for the kind")
  .option("--only <numbers...>", "make just these edits of the draw")
  .option("--preview", "run no checks, and only count the doubts")
  .option("--log <folder>", "keep the answers and output of each edit that was not clean")
  .parse();
const options = program.opts();
const kind = await import(`./edits/${options.edits}.ts`);
const root = realpathSync(program.args[0]);
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
if (git("status", "--porcelain")) program.error(`${root} has uncommitted changes. Commit or stash them first.`);

process.env.HSP_TEST_SCRATCH = mkdtempSync(path.join(tmpdir(), "hsp-sweep-"));
const box = new Sandbox({}, { ...process.env, ...INSTALLED, XDG_CACHE_HOME: path.join(homedir(), ".cache") });
for (const name of ["STATE", "CONFIG"]) box.env[`XDG_${name}_HOME`] = path.join(box.home, name);
const outcomes = [];
try {
  await box.hsp(["trust", "--yes"], { cwd: root });
  const agent = await box.connect({ cwd: root });
  const baseline = options.preview ? undefined : check();
  if (baseline?.failed) throw new Error(`The checks fail before any edit:\n${baseline.output}`);
  const draw = new Draw(agent, root, git("ls-files", "-z").split("\0"), options.files, Number(options.seed));
  for (let number = 1; number <= Number(options.count ?? kind.COUNT); number++) {
    const edit = await kind.default(draw, number);
    if (!edit) break;
    if (options.only && !options.only.includes(String(number))) continue;
    const { outcome, log } = await attempt(agent, edit, baseline);
    outcomes.push(outcome);
    console.log(
      `${String(number).padStart(3)} ${outcome.padEnd(8)} ${edit.kind.padEnd(10)} ${JSON.stringify(edit.args)}`,
    );
    if (!options.log || outcome === "clean") continue;
    mkdirSync(options.log, { recursive: true });
    writeFileSync(path.join(options.log, `${options.seed}-${number}-${outcome}.txt`), log);
  }
} finally {
  await box.close();
  rmSync(process.env.HSP_TEST_SCRATCH, { recursive: true, force: true });
}
const count = (outcome) => outcomes.filter((one) => one === outcome).length;
const totals = ["clean", "doubts", "force", "refused", "cycle", "BROKEN"].map(
  (outcome) => `${count(outcome)} ${outcome}`,
);
console.log(`${path.basename(root)}, ${options.edits}, seed ${options.seed}: ${totals.join(", ")}`);
process.exit(
  count("BROKEN") === 0 && count("clean") >= kind.LEAST_CLEAN_SHARE * (outcomes.length - count("cycle")) ? 0 : 1,
);

async function attempt(agent, { tool, args }, baseline) {
  const preview = await agent.attempt(tool, args);
  const [, call] = /lsp_confirm (\{.*\})/.exec(preview.text) ?? [];
  if (/import cycle/.test(preview.text) && (!call || JSON.parse(call).force))
    return { outcome: "cycle", log: preview.text };
  if (!call) return { outcome: "refused", log: preview.text };
  const { stage, force, include } = JSON.parse(call);
  if (force || include !== undefined) return { outcome: include === undefined ? "force" : "doubts", log: preview.text };
  if (!baseline) return { outcome: "clean" };
  const applied = await agent.attempt("lsp_confirm", { stage });
  if (applied.isError) return { outcome: "refused", log: `${preview.text}\n${applied.text}` };
  const after = check();
  await agent.call("lsp_confirm", { stage, action: "undo" });
  const left = git("status", "--porcelain");
  if (left) throw new Error(`The undo, or a check, left changes in the checkout:\n${left}`);
  const isBroken = after.failed || after.counts !== baseline.counts;
  return { outcome: isBroken ? "BROKEN" : "clean", log: `${preview.text}\n${applied.text}\n${after.output}` };
}

function check() {
  const env = { ...process.env, ...INSTALLED, NO_COLOR: "1", CI: "true", PYTHONDONTWRITEBYTECODE: "1" };
  const runs = options.check.map((command) =>
    spawnSync(command, { shell: true, cwd: root, env, encoding: "utf8", timeout: 600_000, maxBuffer: 2 ** 28 }),
  );
  const output = runs.map(({ stdout, stderr }) => stdout + stderr).join("\n");
  return {
    failed: runs.some(({ status }) => status !== 0),
    counts: String(output.match(COUNTS)?.length && output.match(COUNTS).map((count) => count.replace(/^ok.*/, "ok"))),
    output: output.slice(-20_000),
  };
}
