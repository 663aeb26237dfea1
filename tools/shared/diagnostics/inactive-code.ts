import { type Context, type Finding, Source } from "../../../core/api/index.ts";
import { type CheckedFile, type Comparison, checkFiles, earlierTexts } from "./introduced.ts";

/** Ends the message of an error that the project's own check will not show. */
const INACTIVE = "(in a branch that this build leaves out)";

/**
 * Errors that the changes introduced at uses of their names which the compiler skips, such as those for another
 * platform. The server is shown each file with those branches switched on, with and without the changes.
 */
export async function inInactiveCode(
  ctx: Context,
  comparison: Comparison,
  files: CheckedFile[],
): Promise<Map<string, Finding[]>> {
  const found = new Map<string, Finding[]>();
  const rules = await Promise.all(files.map((file) => ctx.files.route(file.path)?.module()));
  if (!rules.some((rule) => rule?.withInactiveCode)) return found;
  const names = await ctx.impact.touchedNames(comparison.changes.filter((change) => ctx.files.route(change.path)));
  const earlier = earlierTexts(comparison);
  const subjects = files.flatMap((file, index) => {
    const versionOf = (text: string) => {
      const source = new Source(file.path, text);
      const lines = names.flatMap((name) =>
        ctx.search
          .words(file.path)
          .occurrences(source, name)
          .map(({ line }) => line),
      );
      return { lines, texts: (lines.length > 0 && rules[index]?.withInactiveCode?.(source, lines)) || [] };
    };
    const now = file.basis === "server" && earlier[file.path] !== null ? versionOf(file.text) : undefined;
    return now?.texts.length ? { file, now, before: versionOf(earlier[file.path] ?? file.text) } : [];
  });
  const check = (overlay: Record<string, string>, around = {}) =>
    checkFiles(ctx, { ...comparison, changes: [] }, Object.keys(overlay), { ...around, ...overlay });
  for (let pass = 0; subjects.some(({ now }) => now.texts[pass]); pass++) {
    const textsOf = (side: "now" | "before", among = subjects) =>
      Object.fromEntries(
        among.flatMap(({ file, [side]: { texts } }) => (texts[pass] ? [[file.path, texts[pass] ?? ""]] : [])),
      );
    const after = await check(textsOf("now"));
    const suspects = subjects.flatMap((subject) => {
      const { file, now } = subject;
      const errors = after.find((one) => one.path === file.path)?.findings ?? [];
      const isHidden = ({ range }: Finding) => !file.findings.some((one) => one.range.start.line === range.start.line);
      const hidden = errors.filter((error) => isHidden(error) && isAbout(error, now.lines, names));
      return hidden.length > 0 ? { ...subject, hidden } : [];
    });
    const before = await check(textsOf("before", suspects), earlier);
    for (const { file, now, hidden } of suspects) {
      const old = before.find((one) => one.path === file.path && !one.failure);
      // On a line that is new itself, the error may only be this platform's view of another's library.
      const isKept = ({ range }: Finding) => old?.text.includes(ctx.source(file.path).line(range.start.line).trim());
      const errors = ctx.impact.newErrors(old, { text: now.texts[pass] ?? "", findings: hidden }).filter(isKept);
      const known = found.get(file.path) ?? [];
      const more = errors.filter(({ range }) => !known.some((one) => one.range.start.line === range.start.line));
      found.set(file.path, [...known, ...more.map((error) => ({ ...error, message: `${error.message} ${INACTIVE}` }))]);
    }
  }
  return found;
}

/** An error in an argument may be on a later line than the name. */
function isAbout({ range, message }: Finding, lines: number[], names: string[]): boolean {
  return lines.includes(range.start.line) || message.split(/[^\p{L}\p{N}_]+/u).some((word) => names.includes(word));
}
