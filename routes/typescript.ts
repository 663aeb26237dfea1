import { type DiagnosticsRequest, defineRoute } from "../core/api/index.ts";
import { withComponents } from "./components/links.ts";
import { scriptEntries } from "./typescript/graph/entries.ts";
import { scriptImports } from "./typescript/graph/reader.ts";
import { reorderedImports } from "./typescript/import-order.ts";
import { link } from "./typescript/links/link.ts";
import { screen } from "./typescript/links/screen.ts";
import { scriptModules } from "./typescript/modules/model.ts";
import { companions } from "./typescript/move/companions.ts";
import { rewriteSpecifiers } from "./typescript/move.ts";
import { CLASSIC, configure } from "./typescript/settings/configure.ts";

const RESERVED = `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/);

export default defineRoute({
  configure,

  // It pushes without versions, and stays silent when a clean file stays clean.
  diagnostics: (server) => (server === CLASSIC ? TSSERVER_DIAGNOSTICS : undefined),

  isGlobal: (file, text) =>
    /^\s*declare\s+(global|module)\b/m.test(text) ||
    (/\.tsx?$/.test(file) && /^\w/m.test(text) && !/^\s*(import|export)\b/m.test(text)),

  refusesName(newName, { name, kind }) {
    if (newName.lastIndexOf("#") > 0 || newName === "#") return "is not an identifier";
    if (newName.startsWith("#") !== name.startsWith("#")) return "would change whether the member is private";
    const isMember = ["method", "property", "field", "member"].includes(kind);
    return (isMember ? ["constructor"] : RESERVED).includes(newName) ? "is a reserved word" : undefined;
  },

  // The servers stop at an import or a re-export, and keep the old name there as an alias. The setting that turns this
  // off also breaks shorthand properties, so the aliases are taken out here, and the rename goes on past them.
  renamedText: (text, name, newName) =>
    text === `${name} as ${newName}` || text === `${newName} as ${name}` ? newName : text,

  ...withComponents({ screen, link }),
  linkedFiles: ["**/*.snap"],

  fixDoubts: reorderedImports,
  entries: scriptEntries,
  imports: scriptImports,
  modules: scriptModules,
  move: rewriteSpecifiers,
  companions,
  blindToNewFiles: [CLASSIC],
  // Moving code to a new file makes that file on disk before any edit is sent.
  onlyEdits: (command, kind) =>
    /^_typescript\.(apply(WorkspaceEdit|CodeAction|FixAllCodeAction|Refactoring)|organizeImports)$/.test(command) &&
    !kind.startsWith("refactor.move"),
});

/** Lines and offsets count from 1. */
interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code: number;
  category: string;
}

const TSSERVER_DIAGNOSTICS: DiagnosticsRequest = {
  method: "workspace/executeCommand",
  params: (uri) =>
    ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"].map((command) => ({
      command: "typescript.tsserverRequest",
      arguments: [command, { file: uri }],
    })),
  read(results) {
    const position = ({ line, offset }: TsserverDiagnostic["start"]) => ({ line: line - 1, character: offset - 1 });
    return (results as { body: TsserverDiagnostic[] }[])
      .flatMap((response) => response.body)
      .map(({ start, end, text, code, category }) => ({
        range: { start: position(start), end: position(end) },
        severity: category === "error" ? 1 : category === "warning" ? 2 : 4,
        message: text,
        code,
        source: "ts",
      }));
  },
};
