import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Source } from "../core/model/source.ts";
import { Words } from "../core/model/words.ts";
import { isPlainlyText } from "../core/workspace/plain-text.ts";
import { Syntax } from "../core/workspace/syntax.ts";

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
