import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { codeOf } from "./syntax.ts";

/** Drawn in turn, so that the many methods and locals do not crowd out the rest. */
const KINDS = {
  function: ["function"],
  type: ["class", "interface", "struct", "enum", "type"],
  method: ["method"],
  field: ["field", "property", "member"],
  variable: ["variable", "constant"],
  parameter: ["parameter"],
  local: ["variable", "constant"],
};
/** These names are the language's own, and the same in every project. */
const FIXED_NAME = /^(__\w+__|constructor|self|Self|this|cls|default|exports|main|init|_)$/;
const ENTRY_FILE = /^(__\w+__|index|mod|lib|main)\./;

/** Seeded renames and moves in one checkout. */
export class Draw {
  drawn = 0;
  renames = 0;
  moves = 0;
  seen = new Set();
  outlines = new Map();

  constructor(agent, root, tracked, globs, seed) {
    Object.assign(this, { agent, root, seed, files: tracked.filter((file) => file && picomatch(globs)(file)) });
    if (this.files.length === 0) throw new Error(`No tracked file matches ${globs.join(" ")}.`);
  }

  async rename() {
    const kinds = Object.keys(KINDS);
    for (let tries = 0; tries < 50 * kinds.length; tries++) {
      // A project may have no symbol of some kind.
      const kind = kinds[(this.renames + Math.floor(tries / 50)) % kinds.length];
      const symbol = this.pick(await this.symbolsOf(this.pick(this.files), kind));
      // An outline lists a key once for each row of a table.
      const key = symbol && `${symbol.file_path}:${symbol.scope ?? symbol.line}:${symbol.name}`;
      if (!symbol || this.seen.has(key)) continue;
      this.seen.add(key);
      this.renames++;
      const { file_path, line, name } = symbol;
      return { kind, tool: "lsp_rename", args: { file_path, line, symbol: name, new_name: renamed(name) } };
    }
    throw new Error("The files declare nothing more to rename.");
  }

  /** In turn: a new name, a new subfolder, another folder, and a whole folder. */
  move() {
    const file = this.pick(this.files.filter((one) => !ENTRY_FILE.test(path.basename(one)))) ?? this.pick(this.files);
    const [folder, base] = [path.dirname(file), path.basename(file)];
    const alike = this.files.filter((one) => one.split("/")[0] === file.split("/")[0]);
    const folders = [...new Set(alike.map((one) => path.dirname(one)))];
    const other = this.pick(folders.filter((one) => !existsSync(path.join(this.root, one, base))));
    const inner = this.pick(folders.filter((one) => one.includes("/")));
    // Test runners and compilers go by a prefix or a suffix, which a new name keeps.
    const newName = [file, path.join(folder, base.replace(/(?<=^(test_|_*))(?!test_)[^._]+/, renamed))];
    const subfolder = [file, path.join(folder, "zq", base)];
    const ways = [
      newName,
      subfolder,
      other ? [file, path.join(other, base)] : newName,
      inner ? [inner, `${inner}_zq`] : subfolder,
    ];
    const [from_path, to_path] = ways[this.moves++ % ways.length];
    return { kind: "move", tool: "lsp_move", args: { from_path, to_path: to_path === file ? subfolder[1] : to_path } };
  }

  async symbolsOf(file_path, kind) {
    const outline = await this.outline(file_path);
    const symbols = ["parameter", "local"].includes(kind) ? await this.innerSymbols(outline, kind) : outline;
    return symbols.filter(
      (one) => KINDS[kind].includes(one.kind) && !FIXED_NAME.test(one.name) && /^[\w$#]+$/.test(one.name),
    );
  }

  /** A component's outline also lists its elements and style rules, which are no symbols. */
  async outline(file_path) {
    if (this.outlines.has(file_path)) return this.outlines.get(file_path);
    const { text } = await this.agent.attempt("lsp_outline", { file_path, limit: 1000 });
    const lines = codeOf(this.root, file_path).split("\n");
    const outline = [...text.matchAll(/^ +\[\d+\] L(\d+) (\w+) (\S+::)?(\S+) — /gm)]
      .map(([, line, kind, scope, name]) => ({ file_path, line: Number(line), kind, scope, name }))
      .filter(({ line }) => lines[line - 1].trim());
    this.outlines.set(file_path, outline);
    return outline;
  }

  /** What the first lines of one function declare. */
  async innerSymbols(outline, kind) {
    const { file_path, line } = this.pick(outline.filter((one) => /function|method|constructor/.test(one.kind))) ?? {};
    if (!file_path) return [];
    const at = line + this.pick(kind === "parameter" ? [0, 0, 0, 1, 2] : [1, 2, 3, 4, 6, 9]);
    const { text } = await this.agent.attempt("lsp_symbols_at", { file_path, line: at });
    const rows = [...text.matchAll(/^\[\d+\] (\w+) (\S+) — (\S+):L(\d+)/gm)];
    return rows
      .filter(
        ([, , name, file, number]) =>
          file === file_path && Number(number) === at && !outline.some((one) => one.name === name),
      )
      .map(([, own, name]) => ({ file_path, line: at, kind: own, name }));
  }

  pick(items) {
    return items[Number.parseInt(hash("sha1", `${this.seed} ${this.drawn++}`).slice(0, 8), 16) % items.length];
  }
}

/** A name of the same style that no project has. */
export function renamed(name) {
  if (/^[A-Z\d_]{2,}$/.test(name)) return `${name}_ZQ`;
  return /[A-Z]/.test(name) ? `${name}Zq` : `${name}${name.includes("_") ? "_" : ""}zq`;
}
