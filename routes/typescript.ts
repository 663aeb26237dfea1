import path from "node:path";
import { getTsconfig, type TsConfigJson } from "get-tsconfig";
import { type DiagnosticsRequest, defineRoute, isInside, type Project } from "../core/api/index.ts";
import { withComponents } from "./components/links.ts";
import { scriptImports } from "./typescript/graph/reader.ts";
import { reorderedImports } from "./typescript/import-order.ts";
import { link } from "./typescript/links/link.ts";
import { screen } from "./typescript/links/screen.ts";
import { scriptModules } from "./typescript/modules/model.ts";
import { companions } from "./typescript/move/companions.ts";
import { rewriteSpecifiers } from "./typescript/move.ts";

const CLASSIC = "typescript-language-server";

const RESERVED = `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/);

export default defineRoute({
  configure(project) {
    const { file, options } = readConfig(project);
    const removed = removedOptions(options);
    if (removed.length === 0) return {};
    const reason = `TypeScript 7 no longer honours ${removed.join(", ")} in ${path.relative(project.boundary, file)}`;
    const caveat = `${reason}, so its errors can differ from the project's own compiler. Install ${CLASSIC} and typescript@5, and HSP uses them here`;
    // With `paths` beside a plain baseUrl, imports seldom rely on it, and the far quicker server still binds them.
    const importsRelyOnIt =
      options.baseUrl !== undefined && !(options.paths && path.normalize(`${options.baseUrl}/`) === `.${path.sep}`);
    return {
      chain: importsRelyOnIt ? [CLASSIC, "tsc"] : undefined,
      prefer: { "textDocument/diagnostic": CLASSIC },
      caveats: { tsc: { "textDocument/diagnostic": caveat } },
    };
  },

  // It pushes without versions, and stays silent when a clean file stays clean.
  diagnostics: (server) => (server === CLASSIC ? TSSERVER_DIAGNOSTICS : undefined),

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

function readConfig({ nearest, boundary }: Project): { file: string; options: TsConfigJson.CompilerOptions } {
  try {
    const found = getTsconfig(nearest) ?? getTsconfig(nearest, "jsconfig.json");
    if (found && isInside(boundary, path.resolve(found.path)))
      return { file: found.path, options: found.config.compilerOptions ?? {} };
  } catch {
    // The server reports a broken configuration itself.
  }
  return { file: "", options: {} };
}

function removedOptions({
  baseUrl,
  moduleResolution,
  module,
  target,
  outFile,
}: TsConfigJson.CompilerOptions): string[] {
  const among = (name: string, value: string | undefined, values: string[]) =>
    value && values.includes(value.toLowerCase()) ? [`${name}: ${value}`] : [];
  return [
    ...(baseUrl === undefined ? [] : ["baseUrl"]),
    ...(outFile === undefined ? [] : ["outFile"]),
    ...among("moduleResolution", moduleResolution, ["node", "node10"]),
    ...among("module", module, ["amd", "umd", "system"]),
    ...among("target", target, ["es3", "es5"]),
  ];
}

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
