/**
 * Makes seeded edits in a real checkout as an agent would, and holds each report against the project's full check.
 * docs/sweeps.md has the method. It exits with 1 if a report is wrong, or if too few are exact.
 */
import { exec, execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { Command } from "commander";
import picomatch from "picomatch";
import { agentIn } from "../../support/hooks.ts";
import { INSTALLED, Sandbox } from "../../support/sandbox.ts";
import { drawEdit } from "./draw.ts";

const LEAST_EXACT_SHARE = 0.99;
/** An error of `tsc --pretty false` with its further lines, and one of `ty check --output-format concise`. */
const ERRORS = [
  /^(?<file>\S.*?)\((?<line>\d+),(?<column>\d+)\): error TS(?<code>\d+): (?<message>.*(?:\n .*)*)/gm,
  /^(?<file>\S.*?):(?<line>\d+):(?<column>\d+): error\[(?<code>[\w-]+)\] (?<message>.*)/gm,
];

const program = new Command("npm run sweep:reports --")
  .argument("<checkout>", "a git checkout with no uncommitted change, and its dependencies installed")
  .requiredOption("--check <command...>", "shell commands that print the project's errors, as tsc or ty does")
  .requiredOption("--files <globs...>", "the files to edit")
  .option("--seed <number>", "the same seed draws the same edits", "1")
  .option("--count <number>", "the last edit to make", "40")
  .option("--first <number>", "the first edit to make, an odd number", "1")
  .parse();
const options = program.opts();
const root = realpathSync(program.args[0]);
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
if (git("status", "--porcelain")) program.error(`${root} has uncommitted changes. Commit or stash them first.`);
const files = git("ls-files", "-z")
  .split("\0")
  .filter(Boolean)
  .filter((file) => picomatch(options.files)(file));
if (files.length === 0) program.error(`No tracked file matches ${options.files.join(" ")}.`);

process.env.HSP_TEST_SCRATCH = mkdtempSync(path.join(tmpdir(), "hsp-sweep-"));
const box = new Sandbox(
  {},
  {
    ...INSTALLED,
    XDG_CACHE_HOME: path.join(homedir(), ".cache"),
    HSP_HOOK_BUDGET_MS: "160000",
    HSP_READ_BUDGET_MS: "160000",
  },
);
// The full check is the compiler's, so HSP's is too.
box.configure("routes/python.yaml", { linters: [] });
box.configure("routes/typescript.yaml", { linters: [], chain: ["tsc"] });
box.root = root;
const outcomes = [];
try {
  const connection = await box.connect();
  const agent = agentIn(box, { connection });
  const committed = await fullCheck();
  if (isUnparsed(committed)) throw new Error("The checkout has syntax errors before any edit.");
  let before = committed;
  for (let number = Number(options.first); number <= Number(options.count); number++) {
    const { kind, file, line, text } = drawEdit(root, files, options.seed, number);
    let checking;
    const change = () => {
      box.write({ [file]: text });
      checking = fullCheck();
    };
    const first = await (text === null
      ? agent.shell(`rm ${file}`, change)
      : agent.around("Write", { file_path: file }, change));
    const late = await agent.hook("session.stop");
    const after = await checking;
    const expected = newErrors(before, after);
    const told = [first, late, await agent.hook("prompt")].join("\n").trim();
    const outcome = isUnparsed(after) ? "unparsed" : judge(told, expected, /introduced (\d+)/g);
    outcomes.push({ outcome, breaks: expected.count > 0, late: late !== "" });
    console.log(
      `${String(number).padStart(3)} ${outcome.padEnd(10)} ${kind.padEnd(9)} ${file}:${line}, ${expected.count} new${late && ", in part late"}`,
    );
    if (!["exact", "unparsed"].includes(outcome)) console.log(`${told}\n${expected.text}\n`);
    // Every second edit is made on top of the errors of the one before it.
    before = after;
    if (number % 2 === 1) continue;
    const sinceHead = newErrors(committed, after);
    const answer = await connection.call("lsp_diagnostics", { severity: "error" });
    const listed = isUnparsed(after) ? "unparsed" : judge(answer, sinceHead, /^(\d+) errors? in/gm);
    outcomes.at(-1).listed = listed;
    if (!["exact", "unparsed"].includes(listed))
      console.log(`    ${listed} lsp_diagnostics\n${answer}\n${sinceHead.text}\n`);
    git("checkout", "--", ".");
    before = committed;
  }
} finally {
  git("checkout", "--", ".");
  await box.close();
  rmSync(process.env.HSP_TEST_SCRATCH, { recursive: true, force: true });
}
const count = (key, value = true) => outcomes.filter((one) => one[key] === value).length;
const totals = (key) =>
  ["exact", "incomplete", "WRONG", "unparsed"].map((value) => `${count(key, value)} ${value}`).join(", ");
console.log(
  `${path.basename(root)}, seed ${options.seed}: ${outcomes.length} edits, ${count("breaks")} with new errors, ${count("late")} with a late part`,
);
console.log(`reports: ${totals("outcome")}; lsp_diagnostics: ${totals("listed")}`);
const isRight = count("outcome", "WRONG") + count("listed", "WRONG") === 0;
process.exit(
  isRight && count("outcome", "exact") >= LEAST_EXACT_SHARE * (outcomes.length - count("outcome", "unparsed")) ? 0 : 1,
);

/** Each error once, although several packages' checks may give it. Those with one place and code count as one. */
async function fullCheck() {
  const errors = new Map();
  for (const command of options.check) {
    const run = await new Promise((resolve) =>
      exec(command, { cwd: root, env: box.env, maxBuffer: 2 ** 28 }, (failed, stdout, stderr) =>
        resolve({ failed, stdout, stderr }),
      ),
    );
    const found = ERRORS.flatMap((pattern) => [...run.stdout.matchAll(pattern)].map(({ groups }) => groups));
    if (run.failed && found.length === 0) throw new Error(`${command} failed:\n${run.stdout}${run.stderr}`);
    found.sort((a, b) => (a.message < b.message ? 1 : -1));
    for (const error of found) errors.set(`${error.file} ${error.line} ${error.column} ${error.code}`, error);
  }
  return [...errors.values()];
}

/** After a syntax error tsc checks no types, so it is no full check. These codes are "… expected". */
function isUnparsed(errors) {
  return errors.some(({ code }) => ["1003", "1005", "1109", "1128", "1131"].includes(code));
}

/** An error is new if its file has more with that code and message than it had. Any of those may be the new one. */
function newErrors(before, after) {
  const keyOf = ({ file, code, message }) => `${file} ${code} ${message}`;
  const old = before.map(keyOf);
  const fresh = after.filter((error) => !old.includes(keyOf(error)) || !old.splice(old.indexOf(keyOf(error)), 1));
  const alike = after.filter((error) => fresh.some((one) => keyOf(one) === keyOf(error)));
  return {
    count: fresh.length,
    rows: new Set(alike.map(({ file, line, code }) => `${file} ${line} ${code}`)),
    text: fresh
      .slice(0, 30)
      .map(({ file, line, code, message }) => `  check: ${file}:${line} ${code} ${message.slice(0, 100)}`)
      .join("\n"),
  };
}

/** A report shows some rows and counts the rest, so its totals must add up to the check's, and each row be among those. */
function judge(text, expected, totalPattern) {
  const total = [...text.matchAll(totalPattern)].reduce((sum, [, number]) => sum + Number(number), 0);
  let file;
  const rows = text.split("\n").flatMap((row) => {
    const [, line, code] = /^ {2}\(d\d+\) L(\d+) .* \[\S+ (\S+)\]$/.exec(row) ?? [];
    if (!row.startsWith(" ")) file = row;
    return line ? { key: `${file} ${line} ${code}`, isInactive: row.includes("that this build leaves out") } : [];
  });
  // The full check skips the branches for other platforms.
  const active = rows.filter((row) => !row.isInactive);
  if (total - (rows.length - active.length) === expected.count && active.every(({ key }) => expected.rows.has(key)))
    return "exact";
  return /incomplete: (?!more files are still)/.test(text) ? "incomplete" : "WRONG";
}
