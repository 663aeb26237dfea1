import path from "node:path";
import { doubt, type Subject } from "./subject.ts";

const DOCUMENT = /\.(md|rst|txt)$/;
const SETTINGS = /\.(py|toml|ini|cfg|ya?ml|sh)$|Makefile$/;
/** The ways in which a project runs the examples in its documents. */
const RUNS_DOCUMENTS = /--doctest-glob|\btestfile\(|\bDocFileSuite\(|-m doctest\b|-b doctest\b|\bSybil\(/;

/** An example after `>>>` in a document is code, if the project runs it. No server can bind its names. */
export async function doubtTextDoctests({ program: { ctx }, account, name, kind }: Subject): Promise<void> {
  if (kind === "local") return;
  const folder = path.dirname(account.symbol.at.path);
  const examples = (await ctx.search.everywhere([name], folder)).filter(({ path: file, line, character }) => {
    const text = DOCUMENT.test(file) ? ctx.source(file).line(line) : "";
    const isKeyword = /^=(?!=)/.test(text.slice(character + name.length));
    return /^\s*(>>>|\.\.\.) /.test(text) && (kind !== "parameter" || isKeyword);
  });
  if (examples.length === 0) return;
  const runners = await ctx.search.everywhere(["doctest", "testfile", "DocFileSuite", "Sybil"], folder);
  const runsAll = runners.some(
    (one) => SETTINGS.test(one.path) && RUNS_DOCUMENTS.test(ctx.source(one.path).line(one.line)),
  );
  // pytest runs `test*.txt` with no setting.
  for (const example of examples.filter((one) => runsAll || /^test.*\.txt$/.test(path.basename(one.path))))
    account.rule(example, doubt("a document's example, which the project runs as a test"));
}
