import type { Splice } from "../../../core/api/index.ts";
import { declarationsOf } from "../../shared/modules/graph.ts";
import { besideImport, editStatements, leadingImports } from "../../shared/modules/import-edits.ts";
import { editList } from "../../shared/modules/lists.ts";
import type { Import, ModuleText, NewExport, NewImport } from "../../shared/modules/model.ts";
import { inserted, replaced, textAt } from "../../shared/modules/text.ts";

/** The default of the common formatters. */
const LINE_LENGTH = 80;

type Style = ReturnType<typeof styleOf>;

export function editImports(module: ModuleText, removed: Set<Import>, wanted: NewImport[], like: ModuleText): Splice[] {
  const { text } = module;
  const style = styleOf(module, like);
  const forTypes = (one: NewImport) => ({ ...one, form: one.form.replace(/^(import|export)$/, "$1 type") });
  const write = (group: NewImport[]) =>
    statementOf(group.every(({ isType }) => isType) ? group.map(forTypes) : group, style);
  const isListed = (one: NewImport) =>
    one.kind === "name" && (one.name !== "default" || !one.form.startsWith("import"));
  return editStatements(
    module,
    removed,
    wanted.map((one) => ({ ...one, form: formOf(one, module, style) })),
    {
      write,
      key: (one) =>
        one.kind === "name" && one.form !== "member" && (isListed(one) || !one.isType)
          ? `${one.form} ${one.specifier}`
          : undefined,
      edit(entries, _, added) {
        const isInBraces = (one: Import) => text.slice(one.statement.start, one.start).includes("{");
        const listed = entries.filter(isInBraces);
        const isSimple =
          added.every(isListed) &&
          entries.every((one) => isInBraces(one) || !removed.has(one)) &&
          listed.length > 0 &&
          (added.length > 0 || listed.some((one) => !removed.has(one)));
        if (isSimple) return editList(text, listed, (entry) => removed.has(entry as Import), added.map(entryOf));
        return entries
          .slice(0, 1)
          .map(({ statement }) =>
            replaced(statement, write([...entries.filter((one) => !removed.has(one)), ...added])),
          );
      },
      place(groups) {
        const leading = leadingImports(module);
        const isOwn = (one: NewImport | undefined) =>
          one?.target !== undefined || one?.specifier.startsWith(".") === true;
        const passedOn = module.imports.findLast((one) => one.exported !== undefined || one.kind === "star");
        return groups
          .toSorted(
            ([a], [b]) =>
              Number(isOwn(a)) - Number(isOwn(b)) ||
              Number(a?.exported !== undefined) - Number(b?.exported !== undefined),
          )
          .map((group, index) => {
            const peers = isOwn(group[0]) ? leading : leading.filter((one) => !isOwn(one) || one.kind === "effect");
            const above = (group[0]?.exported !== undefined && passedOn) || peers.at(-1);
            if (above) return besideImport(text, above, "after", write(group));
            if (leading[0]) return besideImport(text, leading[0], "before", write(group));
            return inserted(
              text,
              module.bodyStart,
              write(group),
              index === 0 ? "\n" : "",
              index === groups.length - 1 ? "\n" : "",
            );
          });
      },
    },
  );
}

function styleOf(...modules: ModuleText[]) {
  const shown = modules.flatMap(({ text, imports }) =>
    imports.filter((one) => !one.isInline).map((one) => ({ ...one, text: textAt(text, one.statement) })),
  );
  const all = modules.map(({ text }) => text).join("\n");
  const code = all.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  const braces = shown.find(({ text }) => /\{.*\}/.test(text))?.text;
  const required = shown.filter(({ form, kind }) => kind === "name" && /^(require|member)$/.test(form));
  return {
    quote: /["']/.exec(shown[0]?.text ?? code)?.[0] ?? '"',
    semicolon: (
      shown[0]
        ? shown[0].text.endsWith(";")
        : /;\s*$/m.test(code) || !/^\s*(return|(export )?(const|let)) .*[\w)"']$/m.test(code)
    )
      ? ";"
      : "",
    padding: braces && !braces.includes("{ ") ? "" : " ",
    indent: /\{\r?\n([ \t]+)\S/.exec(all)?.[1] ?? "  ",
    keyword: shown.map(({ text }) => /^(var|const)\b/.exec(text)?.[0]).find(Boolean) ?? "const",
    marksEntries: shown.some(({ isType, form }) => isType && !form.includes(" type")),
    takesMembers: required.length > 0 && required.every(({ form }) => form === "member"),
    width: Math.max(LINE_LENGTH, ...shown.flatMap(({ text }) => text.split("\n").map(({ length }) => length))),
  };
}

function formOf({ form, isType, exported, kind, name }: NewImport, { file, isLive }: ModuleText, style: Style): string {
  if (isType && /\.[cm]?jsx?$/.test(file)) return "jsdoc";
  if (!form && !isLive) return style.takesMembers && kind === "name" ? "member" : "require";
  if (!/^(|(import|export)( type)?)$/.test(form)) return form;
  const verb = exported !== undefined || kind === "star" ? "export" : "import";
  const marksEntry = kind === "name" && name !== "default" && style.marksEntries && !form.endsWith("type");
  return isType && !marksEntry ? `${verb} type` : verb;
}

function statementOf(group: NewImport[], style: Style): string {
  const [first] = group as [NewImport];
  const [form = "", attributes] = first.form.split("\n");
  const from = style.quote + first.specifier + style.quote;
  const around = (write: (list: string) => string, entries: NewImport[]) => {
    const codes = entries.map(entryOf);
    const line = write(`{${style.padding}${codes.join(", ")}${style.padding}}`) + style.semicolon;
    if (line.length <= style.width || codes.length < 2) return line;
    return write(`{\n${codes.map((code) => `${style.indent}${code},\n`).join("")}}`) + style.semicolon;
  };
  if (form === "jsdoc") return `/** @import { ${group.map(entryOf).join(", ")} } from ${from} */`;
  if (form === "equals") return `import ${first.local} = require(${from})${style.semicolon}`;
  if (/^(require|await|member)$/.test(form)) {
    const value = form === "await" ? `await import(${from})` : `require(${from})`;
    if (first.kind === "effect") return value + style.semicolon;
    if (first.kind === "name" && form !== "member")
      return around((list) => `${style.keyword} ${list} = ${value}`, group);
    return `${style.keyword} ${first.local} = ${value}${first.name && `.${first.name}`}${style.semicolon}`;
  }
  const ending = attributes ? `${from} ${attributes}` : from;
  if (first.kind === "effect") return `import ${ending}${style.semicolon}`;
  const byDefault = form.startsWith("import") ? group.find(({ name }) => name === "default") : undefined;
  const whole = group.find(({ kind }) => kind !== "name");
  const listed = group.filter((one) => one !== byDefault && one !== whole);
  const star = whole && (whole.kind === "star" ? "*" : `* as ${whole.exported ?? whole.local}`);
  return around(
    (list) =>
      `${form} ${[byDefault?.local, star, listed.length > 0 && list].filter(Boolean).join(", ")} from ${ending}`,
    listed,
  );
}

function entryOf({ name, local, exported = local, isType, form }: NewImport): string {
  const entry = exported === name ? name : `${name}${/^(require|await)$/.test(form) ? ":" : " as"} ${exported}`;
  return isType && /^(import|export)$/.test(form) ? `type ${entry}` : entry;
}

export function addExports(module: ModuleText, added: NewExport[], like: ModuleText): Splice[] {
  const style = styleOf(module, like);
  return module.isLive ? moduleExports(module, added, like, style) : commonJsExports(module, added, like, style);
}

function moduleExports(
  module: ModuleText,
  added: NewExport[],
  like: ModuleText,
  { semicolon, padding }: Style,
): Splice[] {
  const { text, exports, imports } = module;
  const atEnd = (code: string) => inserted(text, text.length, code + semicolon, "\n");
  // Without an import or an export, the compiler takes a file for a script whose names are global.
  if (added.length === 0)
    return exports.length + imports.length > 0 || /^export\b/m.test(text) ? [] : [atEnd("export {}")];
  const shown = (exports.length > 0 ? exports : like.exports).filter(({ name }) => name !== "default");
  const prefersList = shown.length > 0 && shown.every(({ place }) => place === "list");
  const splices = new Map<number | string, Splice>();
  const entries: string[] = [];
  for (const { name, local } of added) {
    const declarations = declarationsOf(module, local);
    const isPlain =
      declarations.length > 0 &&
      declarations.every(({ code }) => /^(?!export\b|if\b|try\b|for\b)/.test(text.slice(code, code + 7)));
    const isType = declarations.length > 0 && declarations.every(({ kind }) => kind === "type");
    if (name === "default") splices.set(name, atEnd(`export default ${local}`));
    else if (name !== local || !isPlain || prefersList)
      entries.push(`${isType ? "type " : ""}${name === local ? name : `${local} as ${name}`}`);
    else for (const { code } of declarations) splices.set(code, { start: code, end: code, text: "export " });
  }
  const list = exports.find((one) => one.list && !/^export\s+type/.test(textAt(text, one.statement)))?.list;
  const listed = list
    ? editList(text, list, () => false, entries)
    : [atEnd(`export {${padding}${entries.join(", ")}${padding}}`)];
  return [...splices.values(), ...(entries.length > 0 ? listed : [])];
}

function commonJsExports(
  module: ModuleText,
  added: NewExport[],
  like: ModuleText,
  { semicolon, padding }: Style,
): Splice[] {
  const { text, exports, replacesExportsAt } = module;
  const entryOf = ({ name, local }: NewExport) => (name === local ? name : `${name}: ${local}`);
  const isReady = ({ local }: NewExport) =>
    declarationsOf(module, local).every(({ kind, end }) => kind === "hoisted" || end <= (replacesExportsAt ?? end));
  const object =
    replacesExportsAt === undefined
      ? undefined
      : /^module\.exports\s*=\s*\{(\s*\})?/.exec(text.slice(replacesExportsAt));
  const assigned = [...exports, ...like.exports].find(({ list }) => !list)?.form;
  const isFresh = replacesExportsAt === undefined && exports.length === 0 && !/\bexports\b/.test(text) && !assigned;
  const listed = object || isFresh ? added.filter(isReady) : [];
  const holder = replacesExportsAt === undefined ? (assigned ?? "exports") : "module.exports";
  const lines = added
    .filter((one) => !listed.includes(one))
    .map(({ name, local }) => `${holder}.${name} = ${local}${semicolon}`);
  const splices = lines.length > 0 ? [inserted(text, text.length, lines.join("\n"), "\n")] : [];
  if (listed.length === 0) return splices;
  const entries = listed.map(entryOf);
  const whole = `module.exports = {${padding}${entries.join(", ")}${padding}}`;
  const list = exports.find((one) => one.list)?.list;
  if (list) return [...editList(text, list, () => false, entries), ...splices];
  if (!object || replacesExportsAt === undefined) return [inserted(text, text.length, whole + semicolon, "\n")];
  const end = replacesExportsAt + object[0].length;
  if (object[1]) return [replaced({ start: replacesExportsAt, end }, whole), ...splices];
  const space = /^\s*/.exec(text.slice(end))?.[0] ?? "";
  return [{ start: end, end, text: entries.map((entry) => `${space}${entry},`).join("") }, ...splices];
}
