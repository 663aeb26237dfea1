import { existsSync } from "node:fs";
import path from "node:path";
import { isInside, upwards } from "../../../core/api/index.ts";
import type { ModuleText, TopLevel } from "../../shared/modules/model.ts";
import { isCollected } from "../moves/collection.ts";

/** What pytest applies to all the tests of the file or the folder in which it is declared. */
const FILE_WIDE =
  /^(pytestmark|pytest_\w+|collect_ignore\w*|(setup|teardown)_(module|function)|(setUp|tearDown)Module)$/;

/** Why pytest would run a statement differently, or not at all, once it stands in another file. */
export function whyRunDiffers(
  statement: TopLevel,
  source: ModuleText,
  destination: ModuleText,
  { staying, checkout }: { staying: TopLevel[]; checkout: string },
): string | undefined {
  const wasCollected = isCollected(source.file, checkout);
  const isPlugin = path.basename(source.file) === "conftest.py";
  if (
    isFileWide(source, statement) &&
    (isPlugin || (wasCollected && [...staying, ...destination.statements].length > 0))
  )
    return "pytest applies it to the tests around it";
  if (!wasCollected || !isTest(source, statement)) return undefined;
  if (!isCollected(destination.file, checkout)) return "pytest does not collect tests from the destination";
  const homes = [...upwards(path.dirname(source.file), checkout)].filter((one) =>
    existsSync(path.join(one, "conftest.py")),
  );
  if (homes.some((home) => !isInside(home, destination.file))) return "it leaves the folder of its conftest.py";
  if (staying.some((one) => isFileWide(source, one))) return "it leaves its file's marks, set-up or automatic fixtures";
  const bases = /^class \w+\(([^)]*)/
    .exec(source.text.slice(statement.code, statement.end))?.[1]
    ?.match(/(?<![\w.])Test\w*(?<!TestCase)\b/g);
  const isIn = ({ text }: ModuleText, { start, end }: TopLevel, name: string) =>
    text.slice(start, end).split(/\W+/).includes(name);
  // pytest collects a class of tests in each file that has its name, even by an import.
  const stays = (name: string) => staying.some((one) => isIn(source, one, name));
  const isThere = (name: string) => destination.statements.some((one) => isIn(destination, one, name));
  const classes = [...(bases ?? []), ...statement.names.flatMap(({ name }) => (/^Test/.test(name) ? name : []))];
  const shared = classes.find((name) => stays(name) !== isThere(name));
  if (shared)
    return `pytest collects ${shared} in each file that imports it, so its tests would run once ${stays(shared) ? "more" : "less"}`;
  const words = source.text.slice(statement.start, statement.end).split(/\W+/);
  const takesOver = (one: TopLevel) =>
    isFileWide(destination, one) ||
    (/\bfixture\b/.test(headOf(destination, one)) && one.names.some(({ name }) => words.includes(name)));
  return destination.statements.some(takesOver)
    ? "the destination's marks, set-up or fixtures would apply to it"
    : undefined;
}

function isTest({ text }: ModuleText, { names, code }: TopLevel): boolean {
  return (
    names.some(({ name }) => /^[tT]est/.test(name)) || /^class \w+\([^)]*TestCase\b/.test(text.slice(code, code + 200))
  );
}

function isFileWide(module: ModuleText, statement: TopLevel): boolean {
  return (
    statement.names.some(({ name }) => FILE_WIDE.test(name)) || /\bautouse\s*=\s*True/.test(headOf(module, statement))
  );
}

/** A statement's comments and decorators. */
function headOf({ text }: ModuleText, { start, code }: TopLevel): string {
  return text.slice(start, code);
}
