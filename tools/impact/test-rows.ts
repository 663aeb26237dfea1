import { dirname } from "node:path";
import { quote } from "shell-quote";
import { type Context, counted, firstRows, isInside, relativeTo, upwards } from "../../core/api/index.ts";
import type { TestSelection } from "./select-tests.ts";
import type { Suite, TestGroup } from "./suite.ts";

/** The room for the list of tests, and for the arguments of all commands. */
const LIST_LENGTH = 4000;
const MAX_COMMANDS = 30;
const PLACEHOLDER = / ?\$\{(files|paths|folders|modules)\}/;

/** The selected tests, why the set is wider than imports show, and the commands that run it. */
export function testRows(ctx: Context, suite: Suite, { tests, widened }: TestSelection): string[] {
  if (suite.tests.length === 0) return ["tests: no file here follows a route's conventions for tests."];
  if (tests.length === 0) return [`tests 0 of ${counted(suite.tests.length, "file")}: none can reach this code.`];
  const selected = new Set(tests);
  const groups = suite.groups.filter((group) => group.tests.some((test) => selected.has(test)));
  const paths = fitted(suite.root, tests, suite.tests, LIST_LENGTH);
  const below = (path: string) => suite.tests.filter((test) => isInside(path, test));
  const count = paths.reduce((sum, path) => sum + (selected.has(path) ? 1 : below(path).length), 0);
  const reasons =
    count > tests.length
      ? [...widened, `${tests.length} files are too many to list, so their folders stand for them`]
      : widened;
  return [
    `tests ${count} of ${counted(suite.tests.length, "file")}`,
    ...paths.map((path) => `  ${ctx.display(path)}${selected.has(path) ? "" : `/ (all ${below(path).length})`}`),
    ...firstRows(
      reasons.map((why) => `widened: ${why}.`),
      5,
      "reasons",
    ),
    ...firstRows(
      groups.map((group) => commandRow(ctx, group, selected, LIST_LENGTH / groups.length)),
      MAX_COMMANDS,
      "commands; run the whole suite",
    ),
  ];
}

export function commandRow(
  ctx: Context,
  { folder, runner, tests }: TestGroup,
  selected: Set<string>,
  room: number,
): string {
  const own = tests.filter((test) => selected.has(test));
  if (!runner)
    return `run: no command is known for ${counted(own.length, "test file")}, such as ${ctx.display(own[0] ?? folder)}`;
  const [placeholder = "", form] = PLACEHOLDER.exec(runner.command) ?? [];
  const paths = form === "paths" ? fitted(folder, own, tests, room) : form === "folders" ? own.map(dirname) : own;
  const words = [...new Set(paths.map((path) => relativeTo(folder, path)))].map((path) => {
    if (form === "modules") return path.replace(/\.\w+$/, "").replaceAll("/", ".");
    return form === "folders" || path.startsWith("-") ? `./${path}` : path;
  });
  const isAll = own.length === tests.length || words.includes("") || words.join(" ").length > room;
  const command = isAll
    ? (runner.all ?? runner.command.replace(placeholder, "").replace(/ --$/, ""))
    : runner.command.replace(placeholder, () => placeholder && ` ${quote(words)}`);
  return `run: ${folder === ctx.root ? command : `(cd ${quote([ctx.display(folder).replace(/^-/, "./-")])} && ${command})`}`;
}

/** The files if they fit. Else a folder stands for its tests: first where all are selected, then ever higher up. */
function fitted(top: string, files: string[], all: string[], room: number): string[] {
  const fits = (paths: string[]) => paths.reduce((sum, path) => sum + path.length - top.length + 2, 0) <= room;
  if (fits(files)) return files;
  const selected = new Set(files);
  const mixed = new Set(all.filter((test) => !selected.has(test)).flatMap((test) => [...upwards(dirname(test), top)]));
  let paths = [...new Set(files.map((file) => [...upwards(file, top)].findLast((path) => !mixed.has(path)) ?? file))];
  while (!fits(paths) && paths.length > 1) {
    const sizes = new Map<string, number>();
    for (const path of paths) sizes.set(dirname(path), (sizes.get(dirname(path)) ?? 0) + 1);
    const [[fullest = top] = []] = [...sizes].sort(([a, m], [b, n]) => n - m || b.length - a.length);
    paths = [...paths.filter((path) => !isInside(fullest, path)), fullest];
  }
  return paths;
}
