/**
 * Makes seeded edits in a real checkout, one at a time, and runs the project's own checks after each.
 * docs/sweeps.md has the method. It exits with 1 if an edit that applied without `force` broke anything, or if
 * too few applied with no doubt, and with 3 if its time ran out first.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { Command } from "commander";
import { INSTALLED, Sandbox } from "../support/sandbox.ts";
import { Draw } from "./draw.ts";

/** A test that is no longer found fails nothing, so the counts that test runners print must stay as well. */
const COUNTS = /\d+ pass(ed|ing)\b|^\W*pass \d+|^ok\s+\S+/gm;
const OUTCOMES = ["clean", "doubts", "force", "refused", "cycle", "BROKEN", "redrawn"];

const program = new Command("npm run sweep --")
  .argument("<checkout>", "a git checkout with no uncommitted change, and its dependencies installed")
  .requiredOption("--check <command...>", "shell commands that must pass: the project's compiler and tests")
  .requiredOption("--files <globs...>", "the files to draw symbols and moves from")
  .option("--seed <number>", "the same seed draws the same edits", "1")
  .option("--edits <kind>", "renames, or another file in test/sweep/edits", "renames")
  .option("--count <number>", "how many edits, if not as many as usual for the kind")
  .option("--only <numbers...>", "make just these edits of the draw")
  .option("--batch <number>", "where checks are slow, check up to so many edits together", "1")
  .option("--preview", "run no checks, and only count the doubts")
  .option("--log <folder>", "keep the outcomes, and the answers and output of each edit that was not clean")
  .option("--minutes <number>", "start no edit after this long")
  .option("--resume", "go on from the outcomes in the log's folder")
  .parse();
const options = program.opts();
const kind = await import(`./edits/${options.edits}.ts`);
const root = realpathSync(program.args[0]);
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 });
if (git("status", "--porcelain")) program.error(`${root} has uncommitted changes. Commit or stash them first.`);
if (options.resume && !options.log) program.error("--resume needs the --log folder of the earlier run.");

const title = `${path.basename(root)}-${options.edits}-${options.seed}${options.preview ? "-preview" : ""}`;
const logged = (suffix) => path.join(options.log, title + suffix);
if (options.log) mkdirSync(options.log, { recursive: true });
const progress =
  options.resume && existsSync(logged(".json")) ? JSON.parse(readFileSync(logged(".json"), "utf8")) : { outcomes: {} };
const count = (...wanted) => Object.values(progress.outcomes).filter((one) => wanted.includes(one)).length;
const made = () => count(...OUTCOMES, "unchecked") - count("redrawn");
/** With `--batch`, the edits that were applied and undone, and wait for their checks. */
progress.unchecked ??= [];

process.env.HSP_TEST_SCRATCH = mkdtempSync(path.join(tmpdir(), "hsp-sweep-"));
const box = new Sandbox({}, { ...process.env, ...INSTALLED, XDG_CACHE_HOME: path.join(homedir(), ".cache") });
for (const name of ["STATE", "CONFIG"]) box.env[`XDG_${name}_HOME`] = path.join(box.home, name);
let isFinished;
try {
  await box.hsp(["trust", "--yes"], { cwd: root });
  isFinished = await sweep(await box.connect({ cwd: root }));
} finally {
  await box.close();
  rmSync(process.env.HSP_TEST_SCRATCH, { recursive: true, force: true });
}
const totals = OUTCOMES.map((outcome) => `${count(outcome)} ${outcome}`).join(", ");
console.log(`${path.basename(root)}, ${options.edits}, seed ${options.seed}: ${totals}`);
if (!isFinished) console.log("The time ran out. --resume goes on from here.");
const isMet = count("BROKEN") === 0 && count("clean") >= kind.LEAST_CLEAN_SHARE * (made() - count("cycle"));
process.exit(!isFinished ? 3 : isMet ? 0 : 1);

/** Returns false if the time ran out. */
async function sweep(agent) {
  progress.baseline ??= options.preview ? undefined : check();
  if (progress.baseline?.failed) throw new Error(`The checks fail before any edit:\n${progress.baseline.output}`);
  const draw = new Draw(agent, root, git("ls-files", "-z").split("\0"), options.files, Number(options.seed));
  const last = options.only ? Math.max(...options.only) : Infinity;
  for (let number = 1; number <= last && made() < Number(options.count ?? kind.COUNT); number++) {
    const edit = await kind.default(draw, number);
    if (!edit) break;
    if (progress.outcomes[number] || (options.only && !options.only.includes(String(number)))) continue;
    if (process.uptime() > 60 * Number(options.minutes ?? Infinity)) return false;
    const result = await (edit.prepare ? attemptPrepared(agent, edit) : attempt(agent, edit));
    record({ number, label: `${edit.kind.padEnd(10)} ${JSON.stringify(edit.args)}`, ...result });
    if (progress.unchecked.length >= Number(options.batch)) checkTogether(progress.unchecked);
  }
  while (progress.unchecked.length > 0) checkTogether(progress.unchecked);
  return true;
}

function record(result) {
  const { number, label, outcome, log } = result;
  progress.outcomes[number] = outcome;
  progress.unchecked = progress.unchecked.filter((one) => one.number !== number);
  if (outcome === "unchecked") progress.unchecked.push(result);
  else console.log(`${String(number).padStart(3)} ${outcome.padEnd(8)} ${label}`);
  if (!options.log) return;
  writeFileSync(logged(".json"), JSON.stringify(progress));
  if (!["clean", "unchecked"].includes(outcome)) writeFileSync(logged(`-${number}-${outcome}.txt`), log);
}

/** Checks the edits whose patches apply on top of each other. If that fails it halves them, so only an edit alone is broken. */
function checkTogether(edits) {
  const applies = ({ patch }) =>
    spawnSync("git", ["apply", "--index", "--allow-empty"], { cwd: root, input: patch }).status === 0;
  const together = edits.filter(applies);
  if (together.length === 0) throw new Error(`The patch of edit ${edits[0].number} does not apply to the checkout.`);
  const after = check();
  git("reset", "--hard");
  const half = Math.floor(together.length / 2);
  if (isBroken(after) && half > 0)
    for (const part of [together.slice(0, half), together.slice(half)]) checkTogether(part);
  else for (const one of together) record({ ...one, ...judged(after, one.log) });
}

function judged(after, log) {
  return { outcome: isBroken(after) ? "BROKEN" : "clean", log: `${log}\n${after.output}` };
}

function isBroken({ failed, counts }) {
  return failed || counts !== progress.baseline.counts;
}

/** All changes to the checkout, new files included. */
function patchOfCheckout() {
  git("add", "-A");
  const patch = git("diff", "--cached", "--binary", "--find-renames");
  git("reset");
  return patch;
}

/**
 * Some edits need code that few projects have, such as an unused parameter. `prepare.tool` makes it, and `prepare.finish`
 * gives the edit's arguments in the changed checkout. If that first edit is held back, so is this one, or it ends
 * as `prepare.otherwise`.
 */
async function attemptPrepared(agent, { tool, prepare }) {
  const first = await preview(agent, prepare);
  if (first.outcome) return { ...first, outcome: prepare.otherwise ?? first.outcome };
  await agent.call("lsp_confirm", { stage: first.stage });
  try {
    return await attempt(agent, { tool, args: prepare.finish() });
  } finally {
    git("restore", ".");
  }
}

async function attempt(agent, edit) {
  const { outcome, stage, log } = await preview(agent, edit);
  if (outcome || options.preview) return { outcome: outcome ?? "clean", log };
  const before = patchOfCheckout();
  const applied = await agent.attempt("lsp_confirm", { stage });
  if (applied.isError) return { outcome: "refused", log: `${log}\n${applied.text}` };
  const answers = `${log}\n${applied.text}`;
  const result =
    Number(options.batch) > 1
      ? { outcome: "unchecked", log: answers, patch: patchOfCheckout() }
      : judged(check(), answers);
  await agent.call("lsp_confirm", { stage, action: "undo" });
  if (patchOfCheckout() !== before)
    throw new Error(`The undo, or a check, left changes in the checkout:\n${git("status", "--porcelain")}`);
  return result;
}

/** A stage that can be applied as it is, or else the outcome. */
async function preview(agent, { tool, args }) {
  const { text: log } = await agent.attempt(tool, args);
  // A line may declare two symbols of one name, as `self.end = end = []` does.
  const [, target] = /is ambiguous: .*\n(\[\d+\])/.exec(log) ?? [];
  const { file_path, line, symbol, ...rest } = args;
  if (target && symbol) return preview(agent, { tool, args: { ...rest, target } });
  const [, call] = /lsp_confirm (\{.*\})/.exec(log) ?? [];
  const { stage, force, include } = JSON.parse(call ?? "{}");
  if (/import cycle/.test(log) && (!call || force)) return { outcome: "cycle", log };
  // A member that overrides a library's is not the project's to change.
  if (!call)
    return { outcome: /belongs to a library \(|implements a library's method/.test(log) ? "redrawn" : "refused", log };
  if (force || include !== undefined) return { outcome: include === undefined ? "force" : "doubts", log };
  return { stage, log };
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
