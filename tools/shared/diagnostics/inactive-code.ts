import { type Context, type Finding, type Overlay, remember, Source } from "../../../core/api/index.ts";
import { type CheckedFile, type Comparison, checkFiles, earlierTexts } from "./introduced.ts";

/** Ends the message of an error that the project's own check will not show. */
const INACTIVE = "(in a branch that this build leaves out)";

/** The lines of a text that spell a touched name, and its versions with the branches around those switched on. */
interface SwitchedText {
  lines: number[];
  texts: string[];
}

interface Subject {
  file: CheckedFile;
  now: SwitchedText;
  before: SwitchedText;
}

/**
 * By file, the errors that the changes introduced at uses which the compiler skips, such as those for another platform.
 * The server is shown each file with those branches switched on, with and without the changes.
 */
export async function inInactiveCode(
  ctx: Context,
  comparison: Comparison,
  files: CheckedFile[],
): Promise<Map<string, Finding[]>> {
  const { subjects, names } = await subjectsAmong(ctx, comparison, files);
  const found = new Map<string, Finding[]>();
  // With a changed header in the overlay, a server reads the directives at the top of a file anew.
  const currentTexts = Object.fromEntries(
    comparison.changes.flatMap(({ path, after }) => (after ? [[path, after]] : [])),
  );
  for (let pass = 0; subjects.some(({ now }) => now.texts[pass]); pass++) {
    const check = async (among: Subject[], side: "now" | "before", others: Overlay) => {
      const texts = among.flatMap(({ file, [side]: own }) => (own.texts[pass] ? [[file.path, own.texts[pass]]] : []));
      const overlay: Overlay = Object.fromEntries(texts);
      const unlinted = { ...comparison, changes: [] };
      const reports = await checkFiles(ctx, unlinted, Object.keys(overlay), { ...others, ...overlay });
      return new Map(reports.flatMap((report) => (report.failure ? [] : [[report.path, report]])));
    };
    const after = await check(subjects, "now", currentTexts);
    const hiddenIn = ({ file, now }: Subject) =>
      after
        .get(file.path)
        ?.findings.filter((error) => !isOnLineOf(file.findings, error) && isAbout(error, now, names)) ?? [];
    const suspects = subjects.filter((subject) => hiddenIn(subject).length > 0);
    const before = await check(suspects, "before", earlierTexts(comparison));
    for (const subject of suspects) {
      const { path } = subject.file;
      const old = before.get(path);
      const known = remember(found, path, () => []);
      const errors = ctx.impact
        .newErrors(old, { text: subject.now.texts[pass] ?? "", findings: hiddenIn(subject) })
        // On a line that is new itself, the error may only be this platform's view of another's library.
        .filter(({ range }) => old?.text.includes(ctx.source(path).line(range.start.line).trim()))
        .filter((error) => !isOnLineOf(known, error));
      known.push(...errors.map((error) => ({ ...error, message: `${error.message} ${INACTIVE}` })));
    }
  }
  return found;
}

async function subjectsAmong(ctx: Context, comparison: Comparison, files: CheckedFile[]) {
  const earlier = earlierTexts(comparison);
  const subjects: Subject[] = [];
  let names: Set<string> | undefined;
  for (const file of files) {
    const { withInactiveCode } = (await ctx.files.route(file.path)?.module()) ?? {};
    if (!withInactiveCode || file.basis !== "server" || file.failure || earlier[file.path] === null) continue;
    names ??= new Set(await ctx.impact.touchedNames(comparison.changes));
    const words = ctx.search.words(file.path);
    const switched = (text: string): SwitchedText => {
      const spells = (line: string) => words.inText(line).some((word) => names?.has(word));
      const lines = text.split(/\r\n|\r|\n/).flatMap((line, index) => (spells(line) ? index : []));
      return { lines, texts: lines.length > 0 ? withInactiveCode(new Source(file.path, text), lines) : [] };
    };
    const now = switched(file.text);
    if (now.texts.length > 0) subjects.push({ file, now, before: switched(earlier[file.path] ?? file.text) });
  }
  return { subjects, names: names ?? new Set<string>() };
}

function isOnLineOf(findings: Finding[], { range }: Finding): boolean {
  return findings.some((one) => one.range.start.line === range.start.line);
}

/** An error in an argument may be on a later line than the name. */
function isAbout({ range, message }: Finding, { lines }: SwitchedText, names: Set<string>): boolean {
  return lines.includes(range.start.line) || message.split(/[^\p{L}\p{N}_]+/u).some((word) => names.has(word));
}
