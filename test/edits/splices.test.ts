import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { splicesOf } from "../../core/code/text-edits.ts";
import { splicedBytes } from "../../core/edit/spliced-bytes.ts";
import { newErrors } from "../../core/impact/new-errors.ts";
import { Source } from "../../core/model/source.ts";
import { inverted, spliced } from "../../core/model/splices.ts";

const RUNS = { seed: 11, numRuns: 400 };
const word = fc.string({ unit: fc.constantFrom("a", "b", " ", "\t", "é", "😀", "😁", "𝒳", "\u2028"), maxLength: 4 });
const name = fc.string({ unit: fc.constantFrom("x", "y", "ü", "𝒴"), minLength: 1, maxLength: 3 });
/** Lines of words, some of which are replaced. The oracle is the same lines with the new words put in. */
const lines = (words = word, names = name) =>
  fc.array(
    fc.record({
      parts: fc.array(fc.record({ old: words, fresh: fc.option(names, { nil: undefined, freq: 2 }) }), {
        maxLength: 4,
      }),
      ending: fc.constantFrom("\n", "\r\n", "\r"),
    }),
    { maxLength: 6 },
  );
const render = (all, pick) => all.map(({ parts, ending }) => `;${parts.map(pick).join(";")}${ending}`).join("");
const texts = (all) => [render(all, ({ old }) => old), render(all, ({ old, fresh }) => fresh ?? old)];
const edit = (line, from, to, newText) => ({
  range: { start: { line, character: from }, end: { line, character: to } },
  newText,
});
const editsOf = (all) =>
  all.flatMap(({ parts }, line) => {
    let column = 0;
    return parts.flatMap(({ old, fresh }) => {
      column += 1 + old.length;
      return fresh === undefined ? [] : edit(line, column - old.length, column, fresh);
    });
  });
const apply = (text, edits) => spliced(text, splicesOf(new Source("f", text), edits));
const whole = (newText) => [{ range: { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } }, newText }];

describe("applying edits", () => {
  test("any order, with any of them sent twice, gives the same text, which the inverse takes back", () =>
    fc.assert(
      fc.property(lines(), fc.array(fc.nat()), fc.boolean(), (all, repeats, hasBom) => {
        const [before, after] = texts(all);
        const edits = editsOf(all);
        const sent = [...repeats.flatMap((pick) => edits[pick % edits.length] ?? []), ...edits.toReversed()];
        const source = new Source("f", before, hasBom);
        const splices = splicesOf(source, sent);
        const mark = hasBom ? "\uFEFF" : "";
        expect(splicedBytes(Buffer.from(mark + before), source, splices)).toEqual(Buffer.from(mark + after));
        expect(spliced(after, inverted(before, splices))).toBe(before);
      }),
      RUNS,
    ));

  test("a server that sends the whole file back with its own line endings changes only the words", () =>
    fc.assert(
      fc.property(lines(), fc.constantFrom("\n", "\r\n"), (drawn, ending) => {
        const plain = (text) => text.replaceAll("\u2028", "");
        const all = drawn.map(({ parts, ending }, line) => ({
          parts: [{ old: `${line}\u2028` }, ...parts.map(({ old, fresh }) => ({ old: plain(old), fresh }))],
          ending,
        }));
        const [before, after] = texts(all);
        expect(apply(before, whole(after.replace(/\r\n|\r|\n/g, ending).replaceAll("\u2028", " ")))).toBe(after);
      }),
      RUNS,
    ));

  test("bytes that are not UTF-8 stay as they are", () => {
    const bytes = fc.string({
      unit: fc.constantFrom("a", " ", "\xe9", "\xc3", "\xa9", "\xf0", "\x9f", "\xff"),
      maxLength: 5,
    });
    fc.assert(
      fc.property(fc.array(bytes, { minLength: 1, maxLength: 6 }), (gaps) => {
        const [before, after] = ["OLD", "NEWER"].map((text) => Buffer.from(`\xff${gaps.join(text)}`, "latin1"));
        const source = new Source("f", before.toString());
        const edits = [...source.text.matchAll(/OLD/g)].map(({ index }) => edit(0, index, index + 3, "NEWER"));
        expect(splicedBytes(before, source, splicesOf(source, edits))).toEqual(after);
      }),
      RUNS,
    );
  });

  test("edits that overlap are refused", () =>
    fc.assert(
      fc.property(fc.nat(5), fc.integer({ min: 2, max: 5 }), fc.nat(), fc.nat(5), (start, length, inside, more) => {
        const second = start + 1 + (inside % (length - 1));
        const edits = [edit(0, start, start + length, "x"), edit(0, second, second + more, "y")];
        expect(() => apply("a".repeat(20), edits)).toThrow("two edits overlap on line 1");
        expect(() => apply("a".repeat(20), edits.toReversed())).toThrow("two edits overlap on line 1");
      }),
      RUNS,
    ));

  test("two different texts for one range, and half a character, are refused", () => {
    expect(() => apply("abc", [edit(0, 0, 3, "x"), edit(0, 0, 3, "y")])).toThrow("overlap");
    expect(() => apply("😀", [edit(0, 1, 2, "x")])).toThrow("does not fit");
  });

  test("new lines take the ending of where they go, and insertions keep their order", () => {
    expect(apply("a\r\nb\nc", [edit(0, 0, 0, "1\n"), edit(1, 0, 0, "2\r\n"), edit(2, 1, 1, "\n3")])).toBe(
      "1\r\na\r\n2\nb\nc\n3",
    );
    expect(apply("f\r\n", [edit(0, 9, 9, "(("), edit(0, 1, 1, ")"), edit(0, 1, 1, ")")])).toBe("f(())\r\n");
  });
});

describe("new errors", () => {
  const checked = (text, ...found) => ({
    text,
    findings: found.map(([line, message]) => ({ ...edit(line, 0, 1), message, code: 1, server: "s" })),
  });
  const linesOf = (findings) => findings.map(({ range }) => range.start.line);

  test("one that shifts, or whose line was edited, is old", () => {
    expect(newErrors(checked("a\nb", [1, "bad"]), checked("x\na\nb", [2, "bad"]))).toEqual([]);
    expect(newErrors(checked("a\nb", [1, "bad"]), checked("a\nb2", [1, "bad"]))).toEqual([]);
  });

  test("a second of the same kind is new, also when the first is resolved", () => {
    expect(linesOf(newErrors(checked("a\nb", [1, "bad"]), checked("x\na\nb", [0, "bad"], [2, "bad"])))).toEqual([0]);
    expect(linesOf(newErrors(checked("a\nb", [1, "bad"]), checked("x\na\nb", [0, "bad"])))).toEqual([0]);
  });
});
