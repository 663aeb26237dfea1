import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isPlainlyText } from "../core/code/plain-text.ts";
import { Source } from "../core/model/source.ts";
import { Words } from "../core/model/words.ts";
import { Syntax } from "../core/session/syntax-trees.ts";

const syntax = new Syntax({ require: createRequire(import.meta.url) });
const interpolated = (code) => `$\{${code}}`;
const LANGUAGES = {
  typescript: {
    lineComment: "//",
    lines: [
      "// hit",
      "/* hit",
      "/**",
      " * hit {@link hit}",
      " */ hit",
      " * hit",
      "hit",
      "x = `",
      "`",
      `// ${interpolated("hit")}`,
      ` * ${interpolated("hit")}`,
      "// ` + hit + `",
      'import "./a/hit";',
      '"a"/hit/"b"',
    ],
  },
  python: {
    lineComment: "#",
    lines: ["# hit", "hit", 'x = f"""', '"""', "# {hit}", '# """ + hit + """', "(1", " // hit)", '"a/hit"'],
  },
};

test.each(Object.entries(LANGUAGES))(
  "the shortcut never calls text what the %s grammar calls code",
  async (name, { lineComment, lines }) => {
    let spared = 0;
    for (const sample of fc.sample(fc.array(fc.constantFrom(...lines), { maxLength: 6 }), { seed: 5, numRuns: 3000 })) {
      const source = new Source("a", sample.join("\n"));
      const plain = new Words().occurrences(source, "hit").filter((hit) => isPlainlyText(source, hit, lineComment));
      if (await syntax.parse(source, name, (root) => root.hasError)) continue;
      expect(await syntax.roles(source, { name }, "", plain), source.text).toEqual(plain.map(() => "text"));
      spared += plain.length;
    }
    expect(spared).toBeGreaterThan(200);
  },
);

test.each(Object.entries(LANGUAGES))(
  "a %s tree that reuses the file's last one equals a new one",
  async (name, { lines }) => {
    const line = fc.constantFrom(...lines, "if (hit):", "  hit", "f('é😀', '😁')", "f('é😁')", "hit\r", "");
    const shape = (node) => [node.type, node.startIndex, node.endIndex, node.startPosition, node.children.map(shape)];
    const changes = fc.sample(fc.tuple(fc.nat(4), line), { seed: 9, numRuns: 2000 });
    const whole = ["hit", "hit", "hit", "hit", "hit"];
    let sound = 0;
    for (const [round, [index, text]] of changes.entries()) {
      const changed = whole.with(index, text).join("\n");
      const fresh = await syntax.parse(new Source(`new${round}`, changed), name, (root) => [
        root.hasError,
        shape(root),
      ]);
      expect(await syntax.parse(new Source("same", changed), name, shape), changed).toEqual(fresh[1]);
      if (!fresh[0]) whole[index] = text;
      sound += Number(!fresh[0]);
    }
    expect(sound).toBeGreaterThan(500);
  },
);
