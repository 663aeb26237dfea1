import fc from "fast-check";
import { expect, test } from "vitest";
import { formatOf } from "../../core/hosts/init/formats.ts";

const json = formatOf("settings.json");
const toml = formatOf("config.toml");
const ENTRY = { command: "hsp", args: ["mcp"] };

const trivia = fc.constantFrom("", " ", "\n", "\n\t", "\n    ", " \n  ", " /* a, } */ ", " // b, ]\n", "\n\n// c\n  ");
const container = (open, close, parts) =>
  fc
    .tuple(fc.array(fc.tuple(trivia, trivia), { minLength: 3, maxLength: 3 }), fc.boolean(), trivia, parts)
    .map(([gaps, trailing, end, members]) => {
      const inner = members.map((member, index) => gaps[index][0] + member + gaps[index][1]).join(",");
      return `${open}${inner}${trailing && members.length > 0 ? "," : ""}${end}${close}`;
    });
const some = (...members) => fc.tuple(...members).chain((all) => fc.shuffledSubarray(all));
const member = (key, value) => value.map((text) => `"${key}": ${text}`);
const list = container("[", "]", some(fc.constant('{"command":"mine"}'), fc.constant('"é"')));
const map = container("{", "}", some(member("Stop", list), fc.constant('"n":1.50')));
const config = fc
  .tuple(trivia, container("{", "}", some(member("hooks", map), fc.constant('"a":[ 1,2 ]'))), trivia, fc.boolean())
  .map(([before, root, after, crlf]) => (before + root + after).replaceAll("\n", crlf ? "\r\n" : "\n"));

test("an entry is added to JSON of any layout without changing a byte, and taken out without a trace", () => {
  const places = fc.constantFrom(["hooks", "Stop", -1], ["hooks", "hsp"], ["servers", "hsp"]);
  fc.assert(
    fc.property(config, places, (text, at) => {
      const added = json.add(text, at, ENTRY);
      const expected = json.read(text);
      expected[at[0]] ??= {};
      const isItem = at[2] === -1;
      const items = expected.hooks?.Stop ?? [];
      expected[at[0]][at[1]] = isItem ? [...items, ENTRY] : ENTRY;
      expect(json.read(added)).toEqual(expected);
      if (text.includes("\r\n")) expect(added).not.toMatch(/(?<!\r)\n/);
      expect(json.remove(added, isItem ? [...at.slice(0, 2), items.length] : at, json.vacancies(text, at))).toBe(text);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a member is taken out from among others, and their comments stay", () => {
  fc.assert(
    fc.property(config, (text) => {
      const { a: _, ...others } = json.read(text);
      const result = json.remove(text, ["a"], { "[]": "{}" });
      expect(json.read(result)).toEqual(others);
      expect(result.match(/\/[/*] \w/g)).toEqual(text.match(/\/[/*] \w/g));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["", "a = 1", "a = 1\n", "# é\r\n[mcp_servers.other]\r\nb = [\r\n  [1],\r\n]\r\n\r\n", "[x]\n# end"])(
  "a table is added to the TOML %j, and taken out without a trace",
  (text) => {
    const at = ["mcp_servers", "hsp"];
    const added = toml.add(text, at, { ...ENTRY, env: { A: "b" } });
    expect(added.startsWith(text)).toBe(true);
    expect(toml.remove(added, at, {})).toBe(text);
  },
);

test("a table is taken out from among others, and never out of a string", () => {
  const [first, next] = ["a = 1\n", '\n# Mine.\n[mcp_servers.hsp2]\ncommand = "x"\n'];
  const ours = '\n[mcp_servers."hsp"]\ncommand = "hsp"\n';
  expect(toml.remove(first + ours + next, ["mcp_servers", "hsp"], {})).toBe(first + next);
  expect(() => toml.remove(`a = '''${ours}[b]\n'''${ours}`, ["mcp_servers", "hsp"], {})).toThrow("cannot be told");
});
