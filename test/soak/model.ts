/**
 * The soak's oracle. It writes every source file itself, so it knows each use of each function without asking any
 * server, and it remembers every version of every file, since other agents write while one asks.
 */
const LANGUAGES = {
  ts: {
    library: (name) => `export function ${name}(price: number): number {\n  return price;\n}\n`,
    caller: ({ owner, name, padding, uses, broken }) => [
      ...Array(padding).fill(`// ${name} and shared_ts are only mentioned here`),
      'import { shared_ts } from "../shared";',
      `import { ${name} } from "./lib";`,
      ...Array(uses + 1).fill(`${name}(shared_ts(${owner}));`),
      ...(broken ? ['export const port: number = "80";'] : []),
    ],
  },
  py: {
    library: (name) => `def ${name}(price: int) -> int:\n    return price\n`,
    caller: ({ owner, name, padding, uses, broken }) => [
      ...Array(padding).fill(`# ${name} and shared_py are only mentioned here`),
      "from shared import shared_py",
      `from a${owner}.lib import ${name}`,
      ...Array(uses + 1).fill(`${name}(shared_py(${owner}))`),
      ...(broken ? ['port: int = "80"'] : []),
    ],
  },
};

export class Model {
  /** By file, its texts in order, each with the span of the clock in which it may have been on disk. */
  history = new Map();
  clock = 0;

  constructor(box, agents) {
    this.box = box;
    box.write({
      "tsconfig.json": '{ "compilerOptions": { "module": "preserve", "types": [] } }',
      "pyproject.toml": "",
    });
    for (const [language, { library }] of Object.entries(LANGUAGES)) {
      this.write(`shared.${language}`, library(`shared_${language}`));
      for (let owner = 0; owner < agents; owner++)
        this.write(`a${owner}/lib.${language}`, library(`own_${language}_${owner}_0`));
    }
  }

  text(file) {
    return this.history.get(file)?.at(-1).text ?? null;
  }

  files(owner, language) {
    return [...this.history.keys()]
      .filter((file) => file.startsWith(`a${owner}/`) && file.endsWith(`.${language}`) && this.text(file) !== null)
      .sort();
  }

  name(owner, language) {
    return /own_\w+/.exec(this.text(`a${owner}/lib.${language}`))[0];
  }

  /** Deletes the file if the text is null. */
  write(file, text) {
    if (text === this.text(file)) return;
    // As editors save: another process never reads half a file.
    this.box.replace(file, text);
    this.record(file, text);
  }

  writeCaller(owner, language, slot, shape) {
    this.write(
      `a${owner}/c${slot}.${language}`,
      `${LANGUAGES[language].caller({ owner, name: this.name(owner, language), ...shape }).join("\n")}\n`,
    );
  }

  /** Notes a text that something else has put on disk at some time since `from`. */
  record(file, text, from = this.clock) {
    const versions = this.history.get(file) ?? [{ text: null, from: 0 }];
    versions.at(-1).until = ++this.clock;
    this.history.set(file, [...versions, { text, from }]);
  }

  /** What a rename makes of an agent's files. Comments stay. */
  renamed(owner, language, name) {
    const old = new RegExp(`\\b${this.name(owner, language)}\\b`, "g");
    const rewrite = (text) =>
      text
        .split("\n")
        .map((line) => (isComment(line) ? line : line.replace(old, name)))
        .join("\n");
    return new Map(this.files(owner, language).map((file) => [file, rewrite(this.text(file))]));
  }

  /** Why the rows cannot be those that `wanted` picks from the files as they were at any time since `from`. Nothing if they can. */
  mismatch(rows, from, wanted, among = [...this.history.keys()]) {
    const found = new Map(among.map((file) => [file, []]));
    for (const [file, line] of rows.map((row) => row.split(":L"))) {
      if (!found.has(file)) return `${file} should have no rows`;
      found.get(file).push(Number(line));
    }
    for (const [file, lines] of found) {
      const versions = this.history.get(file).filter(({ until = Number.POSITIVE_INFINITY }) => until > from);
      const possible = versions.map(({ text }) =>
        String((text ?? "").split("\n").flatMap((line, index) => (!isComment(line) && wanted(line) ? index + 1 : []))),
      );
      if (!possible.includes(String(lines))) return `${file} has rows [${lines}], not one of [${possible.join("] [")}]`;
    }
  }
}

function isComment(line) {
  return /^(#|\/\/)/.test(line);
}
