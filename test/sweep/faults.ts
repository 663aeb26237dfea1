/**
 * Puts seeded faults into function bodies of a real checkout, one at a time, and holds the tests that `lsp_impact` names
 * against those that fail. docs/sweeps.md has the method. It exits with 1 if a failing test file was not named, and with
 * 3 if its time ran out first.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { Command } from "commander";
import picomatch from "picomatch";
import { INSTALLED, Sandbox } from "../support/sandbox.ts";

/** How pytest with `-rfE`, Vitest and Jest name a file that failed. */
const FAILED = /^(?:FAILED|ERROR) (\S+?\.py)\b|^\s*FAIL\s+(?:\S+\s+)??(\S+\.[cm]?[jt]sx?)\b/gm;
const LANGUAGES = [
  {
    files: /\.py$/,
    grammar: "python",
    functions: ["function_definition"],
    fault: 'raise RuntimeError("seeded fault");',
  },
  ...[
    [/\.[cm]?ts$/, "typescript"],
    [/\.tsx$/, "tsx"],
    [/\.[cm]?jsx?$/, "javascript"],
  ].map(([files, grammar]) => ({
    files,
    grammar,
    functions: ["function_declaration", "function_expression", "arrow_function", "method_definition"],
    fault: 'throw new Error("seeded fault");',
  })),
];

const program = new Command("npm run sweep:faults --")
  .argument("<checkout>", "a git checkout with no uncommitted change, and its dependencies installed")
  .requiredOption("--test <command>", "a shell command that runs the whole suite and names the files that fail")
  .requiredOption("--files <globs...>", "the files to draw functions from; ! leaves some out")
  .option("--seed <number>", "the same seed draws the same faults", "1")
  .option("--count <number>", "how many faults", "20")
  .option("--log <file>", "keep which tests failed for each fault, and do not run them again for a fault that is there")
  .option("--minutes <number>", "run no more tests after this long")
  .parse();
const options = program.opts();
const root = realpathSync(program.args[0]);
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 });
if (git("status", "--porcelain")) program.error(`${root} has uncommitted changes. Commit or stash them first.`);
const commit = git("rev-parse", "HEAD").trim();
const log = options.log && existsSync(options.log) ? JSON.parse(readFileSync(options.log, "utf8")) : {};
const faults = (await allFaults()).slice(0, Number(options.count));
if (faults.length === 0) program.error(`No tracked file that matches ${options.files.join(" ")} has a function.`);

const failing = failures("no fault");
if (failing.length > 0) console.log(`These fail with no fault, and are left out: ${failing.join(", ")}`);
for (const fault of faults) {
  if (!logged(fault.title) && process.uptime() > 60 * Number(options.minutes ?? Infinity)) {
    console.log("The time ran out. The same --log goes on from here.");
    process.exit(3);
  }
  fault.failed = (await withFault(fault, () => failures(fault.title))).filter((test) => !failing.includes(test));
}

process.env.HSP_TEST_SCRATCH = mkdtempSync(path.join(tmpdir(), "hsp-sweep-"));
const box = new Sandbox({}, { ...INSTALLED, XDG_CACHE_HOME: path.join(homedir(), ".cache") });
const results = [];
try {
  const agent = await box.connect({ cwd: root });
  for (const fault of faults) results.push(await withFault(fault, () => compare(agent, fault)));
} finally {
  await box.close();
  rmSync(process.env.HSP_TEST_SCRATCH, { recursive: true, force: true });
}
const shares = results.map(({ share }) => share).sort((a, b) => a - b);
const median = (shares[(shares.length - 1) >> 1] + shares[shares.length >> 1]) / 2;
const [caught, missed] = ["failed", "missed"].map((key) => results.filter((one) => one[key].length > 0).length);
console.log(
  `${path.basename(root)}, seed ${options.seed}: ${results.length} faults, ${caught} failed a test, ${missed} failed one that was not named; median share ${Math.round(100 * median)}%`,
);
process.exit(Number(missed > 0));

async function withFault({ file, faulty }, task) {
  const text = readFileSync(file);
  writeFileSync(file, faulty());
  try {
    return await task();
  } finally {
    writeFileSync(file, text);
  }
}

async function compare(agent, { title, failed }) {
  const answer = await agent.call("lsp_impact");
  const [, count, total] = /^tests (\d+) of (\d+) /m.exec(answer) ?? [];
  if (!total) throw new Error(`lsp_impact named no tests:\n${answer}`);
  const rows = answer.slice(answer.search(/^tests \d/m)).matchAll(/^ {2}(.+?)(?: \(all \d+\))?$/gm);
  const named = [...rows].map(([, one]) => one);
  const isNamed = (test) =>
    named.some((one) => one === test || one === "./" || (one.endsWith("/") && test.startsWith(one)));
  const missed = failed.filter((test) => !isNamed(test));
  console.log(
    `${title}: named ${count} of ${total}, failed ${failed.length}${missed.length > 0 ? `, MISSED ${missed.join(" ")}` : ""}`,
  );
  return { failed, missed, share: count / total };
}

function logged(title) {
  return log[commit]?.[title];
}

/** The test files that fail in the checkout as it is now. */
function failures(title) {
  if (logged(title)) return logged(title);
  const env = { ...process.env, NO_COLOR: "1", CI: "true", PYTHONDONTWRITEBYTECODE: "1" };
  const run = spawnSync(options.test, {
    shell: true,
    cwd: root,
    env,
    encoding: "utf8",
    timeout: 900_000,
    maxBuffer: 2 ** 28,
  });
  const output = run.stdout + run.stderr;
  const named = [...new Set([...output.matchAll(FAILED)].map((match) => match[1] ?? match[2]))];
  // pytest names no file when a conftest.py cannot be loaded, and then none of its tests can pass.
  const [, setup] = /^ImportError while loading conftest '(.+)'/m.exec(output) ?? [];
  const below = setup && git("ls-files", "--", path.dirname(setup)).match(/^(.*\/)?test_[^/\n]*\.py$/gm);
  if (run.status !== 0 && named.length === 0 && !below)
    throw new Error(`The tests failed with ${title}, and named no file:\n${output.slice(-3000)}`);
  log[commit] = { ...log[commit], [title]: below ?? named };
  if (options.log) writeFileSync(options.log, JSON.stringify(log, null, 1));
  return below ?? named;
}

/** One fault for each function with a block for its body, before a seeded statement of it, in a seeded order. */
async function allFaults() {
  const require = createRequire(import.meta.url);
  const { Parser, Language } = require("web-tree-sitter");
  await Parser.init();
  const ignore = options.files.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  const wanted = picomatch(
    options.files.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
  const tracked = git("ls-files", "-z")
    .split("\0")
    .filter((name) => name && wanted(name));
  const found = [];
  for (const { files, grammar, functions, fault } of LANGUAGES) {
    const wasm = path.join(path.dirname(require.resolve("@vscode/tree-sitter-wasm")), `tree-sitter-${grammar}.wasm`);
    const parser = new Parser().setLanguage(await Language.load(wasm));
    for (const name of tracked.filter((one) => files.test(one))) {
      const file = path.join(root, name);
      const text = readFileSync(file, "utf8");
      for (const node of parser.parse(text).rootNode.descendantsOfType(functions)) {
        const body = node.childForFieldName("body");
        const all = /block$/.test(body.type) ? body.namedChildren : [];
        const statements = all.filter((one) => one.type !== "comment" && !/^([rR]?["']|\.\.\.$)/.test(one.text));
        const order = hash("sha1", `${options.seed} ${name} ${node.startIndex}`);
        const statement = statements[Number.parseInt(order.slice(-6), 16) % statements.length];
        if (!statement) continue;
        const { startIndex, startPosition } = statement;
        const indent = text.slice(startIndex - startPosition.column, startIndex);
        const faulty = () =>
          text.slice(0, startIndex) + fault + (indent.trim() ? " " : `\n${indent}`) + text.slice(startIndex);
        found.push({ file, title: `${name}:L${startPosition.row + 1}:C${startPosition.column + 1}`, order, faulty });
      }
    }
  }
  return found.sort((a, b) => (a.order < b.order ? -1 : 1));
}
