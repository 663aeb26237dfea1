import path from "node:path";
import type { TextEdit } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import { type Doubt, isInside, type Move, type Rewrite, type Source } from "../../../core/api/index.ts";
import { textOf } from "../../shared/project-files.ts";
import { fileOf, type Modules } from "../modules.ts";
import { bindingsIn } from "../reading/bindings.ts";
import { isTestFile } from "../reading/fixtures.ts";
import { isLoadedPath } from "../reading/loaded-paths.ts";
import { calleeName, callTaking, isDocstring, positionals, stringText } from "../reading/nodes.ts";
import { fileOfNode } from "../reading/program.ts";
import { isExport } from "./imports.ts";
import type { NodeEdit } from "./removals.ts";

const DOTTED =
  /(?<![\p{L}\p{N}_.-]|[\w*-]\\|(?<!ext:\/)\/)[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*)*(?![\p{L}\p{N}_/-])/gu;
const FILE_ENDING = /^\.(pyi?|txt|json|ya?ml|toml|ini|cfg|csv|html|md|rst|log|db|js|css|com|org|io)$/;
const MAY_NAME_IT = "it may name the module, for the program to load";

/** With a cause it is a doubt, and with no new text it has no edit. */
export type PathChange = NodeEdit & { cause?: string };

/** The dotted paths in a file's strings that lead to a moved module. */
export function pathsInStrings(root: Node, modules: Modules, moves: Move[]): PathChange[] {
  const file = fileOfNode(root);
  return root.descendantsOfType("string_content").flatMap((content): PathChange[] => {
    const { text, startIndex, parent: string } = content;
    if (!string || isDocstring(string)) return [];
    const isLoaded = isLoadedPath(string) || (string.parent?.type === "binary_operator" && isLoadedPath(string.parent));
    const whole = { start: startIndex, end: content.endIndex };
    if (isExport(content))
      return path.basename(file).startsWith("__init__.") ? exportedSubmodule(content, modules) : [];
    if (isLoaded && /^\.+\w/.test(text) && /^(import_module|find_spec)$/.test(calleeName(callTaking(string)))) {
      const module = modules.find(text);
      const newText = module && modules.source(modules.moved(module.path), module, text);
      const isOwnPackage = /__package__/.test(string.parent?.text ?? "") && newText;
      return newText === text && isOwnPackage
        ? []
        : [{ ...whole, newText: newText ?? "", cause: isOwnPackage ? undefined : MAY_NAME_IT }];
    }
    const call = callTaking(string);
    const [owner, key] = call && /^([gs]et|has|del)attr$|^object$/.test(calleeName(call)) ? positionals(call) : [];
    const member = key?.equals(string) && modules.spellsMoved(text) && modules.find(`${owner?.text}.${text}`);
    if (member && modules.moved(member.path) !== member.path) {
      const after = modules.moved(member.path);
      const newText = path.dirname(after) === path.dirname(member.path) ? path.basename(after) : "";
      return [{ ...whole, newText, cause: "it looks the module up in its package" }];
    }
    // As in `import_module(f"shop.{name}")`.
    const folder =
      isLoaded && /\w\.(%s|\{\w*\})?$/.test(text) ? modules.find(text.replace(/\.[^.]*$/, ""))?.path : undefined;
    if (folder && moves.some(({ from }) => path.dirname(from) === folder))
      return [
        { ...whole, newText: "", cause: "a module's name that is put together at run time may be the moved one" },
      ];
    const [escapedDot] = /\\+\./.exec(text) ?? [];
    if (escapedDot) return pathsInPattern(content, escapedDot, modules);
    return pathsIn(text, modules).flatMap(({ start, end, newText, rest, isMember }): PathChange | [] => {
      const change = { start: startIndex + start, end: startIndex + end, newText };
      const isAll =
        /^([\w.-]+\s*=\s*|ext:\/\/|\w+:.*:)?$/.test(text.slice(0, start)) && /^[\w.:]*(\(\))?$/.test(text.slice(end));
      const isQualified = text.slice(start, end).includes(".");
      if (isAll && newText && (isLoaded || isQualified || /^(:\w|\.[A-Z])/.test(rest))) return change;
      if (isAll && (isLoaded || isQualified || (rest && stringText(string) === text)))
        return { ...change, cause: MAY_NAME_IT };
      const isSpelledOut =
        isQualified || isMember || /^\.[A-Z]/.test(rest) || /(import|from|-m) $/.test(text.slice(0, start));
      return isSpelledOut && isTestFile(file) ? { ...change, cause: "a test may expect or run the module's name" } : [];
    });
  });
}

/** A regular expression writes `shop\.cart`. */
function pathsInPattern({ text, startIndex }: Node, escapedDot: string, modules: Modules): PathChange[] {
  const plain = text.replaceAll(escapedDot, ".");
  const offsets = [...text.matchAll(/\\+\.|[\s\S]/g)].flatMap(({ 0: part, index }) =>
    part === escapedDot ? index : Array.from({ length: part.length }, (_, at) => index + at),
  );
  return pathsIn(plain, modules)
    .filter(({ start, end, isMember }) => isMember || plain.slice(start, end).includes("."))
    .map(({ start, end, newText }) => ({
      start: startIndex + (offsets[start] ?? 0),
      end: startIndex + (offsets[end] ?? text.length),
      newText: newText.replaceAll(".", escapedDot),
      cause: "a pattern that may match the module's name",
    }));
}

export function isSettingsFile(file: string): boolean {
  return (
    /\.(toml|cfg|ini|conf|ya?ml|json)$|[\\/](Procfile|Dockerfile|Makefile|\.env\.\w+|\.coveragerc)$/.test(file) &&
    !/lock\.\w+$/.test(file)
  );
}

/** Entry points, logging settings, and commands that run a module. */
export function pathsInSettings(source: Source, modules: Modules): { edits: TextEdit[]; doubts: Doubt[] } {
  const result: ReturnType<typeof pathsInSettings> = { edits: [], doubts: [] };
  for (const { start, end, newText, rest } of pathsIn(source.text, modules)) {
    const range = { start: source.positionAt(start), end: source.positionAt(end) };
    const before = source.line(range.start.line).slice(0, range.start.character);
    if (/^\s*[#;]|^\s*\[+[\w.]*$/.test(before)) continue;
    const isQualified = source.text.slice(start, end).includes(".");
    const isSure =
      isQualified ||
      /^(:[A-Za-z_]|\.[A-Z])/.test(rest) ||
      /(-m["', ]+|--cov[= ]|^\s*(packages|py[-_]modules|source(_pkgs)?|known[-_]first[-_]party)\s*=.*)$/.test(before);
    const isListed = /modules?\b|qualname|packages/.test(before) || rest !== "";
    const edit = newText ? { range, newText } : undefined;
    // A sentence may have to match one in the code, as a filter for a warning does.
    const isInSentence =
      /(^|[\s:"'])\p{L}{2,} $/u.test(before) && /^ \p{L}+ \p{L}/u.test(source.text.slice(end, end + 50));
    if (isSure && edit && !isInSentence) result.edits.push(edit);
    else if (isSure || isListed) result.doubts.push({ path: source.path, ...range.start, cause: MAY_NAME_IT, edit });
  }
  return result;
}

/** In coverage's and ruff's settings `tests/*` reaches into subfolders, so it still covers a file that moves down. */
export function deepPatterns(source: Source, moves: Move[]): NonNullable<Rewrite["followed"]> {
  const isCoverage = path.basename(source.path) === ".coveragerc";
  return [...source.text.matchAll(/([\w./-]+)\/\*(\.py)?(?![\w*/.])/g)].flatMap(
    ({ 0: pattern, 1: folder = "", 2: ending, index }) => {
      const section = source.text.slice(source.text.lastIndexOf("\n[", index), index).split("]")[0] ?? "";
      const isDeep = /ruff|per-file-ignores/.test(section) || (!ending && (isCoverage || /coverage/.test(section)));
      const target = path.resolve(path.dirname(source.path), folder);
      const keepsAll = moves.every(
        ({ from, to }) => !isInside(from, target) && (!isInside(target, from) || isInside(target, to)),
      );
      return isDeep && keepsAll ? { path: source.path, ...source.positionAt(index), length: pattern.length } : [];
    },
  );
}

/** The starts of dotted paths that name a module whose name changes. `rest` follows in the path, and may be its member. */
function pathsIn(text: string, modules: Modules): (NodeEdit & { rest: string; isMember: boolean })[] {
  return [...text.matchAll(DOTTED)].flatMap(({ 0: written, index }) => {
    if (!modules.spellsMoved(written)) return [];
    const parts = written.split(".");
    for (let count = parts.length; count > 0; count--) {
      const name = parts.slice(0, count).join(".");
      const module = modules.find(name);
      if (!module) continue;
      const after = modules.moved(module.path);
      const newText = modules.absolute(after, module) ?? "";
      const [rest = ""] = /^([.:][\p{L}_][\p{L}\p{N}_]*)*/u.exec(text.slice(index + name.length)) ?? [];
      const [, member] = rest.split(/[.:]/);
      const isMember =
        member !== undefined &&
        textOf(fileOf(module.path) ?? "")
          .split(/[^\p{L}\p{N}_]+/u)
          .includes(member);
      // A folder with no `__init__.py` loses to any library of its name.
      const isFolderOnly = !fileOf(module.path) && (count === 1 || rest !== "");
      return after === module.path || newText === name || isFolderOnly || FILE_ENDING.test(rest)
        ? []
        : { start: index, end: index + name.length, newText, rest, isMember };
    }
    return [];
  });
}

/** A package's `__all__` may list a submodule that it does not import. */
function exportedSubmodule(content: Node, modules: Modules): PathChange[] {
  const module = modules.find(`.${content.text}`);
  if (!module || !fileOf(module.path) || bindingsIn(content.tree.rootNode, content.text).length > 0) return [];
  const name = modules.source(modules.moved(module.path), module, `.${content.text}`) ?? "";
  const span = { start: content.startIndex, end: content.endIndex };
  if (name === `.${content.text}`) return [];
  return [
    /^\.\w+$/.test(name)
      ? { ...span, newText: name.slice(1) }
      : { ...span, newText: "", cause: "it exports a module that leaves the package" },
  ];
}
