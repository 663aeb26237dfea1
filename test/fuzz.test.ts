import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { EVENT_NAMES, hostAnswer, readPayload } from "../core/hosts/payload.ts";
import { readFindings } from "../routes/checkers/output.ts";
import { connected, eventsIn, repository } from "./bus/agents.ts";
import { sharedProject, TSCONFIG, treeOf } from "./edits/support.ts";
import { REPOSITORY } from "./support/sandbox.ts";

const runs = (numRuns, examples = []) => ({ seed: 1, numRuns, examples });
const ODD = ["", " ", "\t", "\n", "\r", "\0", "\\", "%", "*", "(", "é", "💶", "\ud800", "\u2028", "x".repeat(300)];
/** Any JSON, with the objects that cannot be turned into text or a number among it. */
const json = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom({ toString: 0 }, [{ toString: 0 }], "constructor"),
);

/** Text made of a format's own pieces and of odd ones, which gets further into a parser than random text does. */
function textOf(pieces, maxLength = 5) {
  const piece = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...pieces) },
    { weight: 2, arbitrary: fc.constantFrom(...ODD) },
    { weight: 1, arbitrary: fc.string({ maxLength: 4 }) },
  );
  return fc.array(piece, { minLength: 1, maxLength }).map((parts) => parts.join(""));
}

describe("through a tool, any text gets an answer or a clear error", () => {
  const project = sharedProject({
    ...TSCONFIG,
    "cart.ts": "export class Cart {\n  total() {\n    return 1;\n  }\n}\n",
    "lib/pay.ts": 'import { Cart } from "../cart";\nexport const due = new Cart().total();\n',
    "notes.txt": "Cart\n",
  });
  /** A path outside the project would be added as a root, and searched. */
  const staysInside = (text) => !/(^|[,\n>])\s*[/~]|\.\./.test(text);
  const expectClear = async (tool, args) => {
    const { text, isError } = await project.attempt(tool, args);
    expect(text).not.toContain(`${tool} failed:`);
    expect(text).not.toMatch(/undefined|NaN|Infinity|\[object /);
    expect(text).toMatch(isError ? /^\S.* \S/s : /^\[/);
  };

  test("as a target", () => {
    const names = ["Cart", "total", "cart.ts", "lib", "lib/pay.ts", "notes.txt", ".", "::", "#", "()", "/"];
    const places = [":", ":L", ":C", "L", "0", "1", "2", "9".repeat(400), "[", "]", "[1]", "(d", ")", "cart.ts:2"];
    const text = textOf([...names, ...places]).filter(staysInside);
    const scheme = fc.constantFrom("file://", "file:///");
    const uri = fc.tuple(scheme, text).map(([start, rest]) => `${start}${project.box.root}/${rest}:1`);
    const args = fc.oneof(
      { weight: 4, arbitrary: fc.record({ target: text }) },
      fc.record({ target: uri }),
      fc.record({ file_path: text, symbol: text, line: fc.integer({ min: -1, max: 7 }) }, { requiredKeys: [] }),
    );
    const tool = fc.constantFrom("lsp_refs", "lsp_goto", "lsp_symbol");
    return fc.assert(fc.asyncProperty(tool, args, expectClear), runs(150));
  });

  test("as a list of moves, and nothing is written", async () => {
    symlinkSync("loop", project.box.path("loop"));
    const before = treeOf(project.box);
    const from = fc.oneof(fc.constantFrom("notes.txt", "cart.ts", "lib", "loop/a"), textOf(["lib", "/", "pay.ts"], 3));
    const to = textOf(["new", "lib", "/", ".", ".git", "notes.txt", "loop/", "=>", ","], 3);
    const list = fc.array(fc.tuple(from, to), { minLength: 1, maxLength: 2 });
    const moves = list.map((pairs) => pairs.map((pair) => pair.join("=>")).join(",")).filter(staysInside);
    await fc.assert(
      fc.asyncProperty(moves, (text) => expectClear("lsp_move", { moves: text })),
      runs(60, [
        [`notes.txt=>${"x".repeat(300)}`],
        [`notes.txt=>new/${"x".repeat(300)}`],
        ["notes.txt=>loop/a"],
        ["lib=>\ud800"],
      ]),
    );
    expect(treeOf(project.box)).toEqual(before);
  });
});

test("any hook payload is read as an event with absolute paths, and answered in JSON", () => {
  const some = (fields) => {
    const loose = Object.entries(fields).map(([key, value]) => [key, fc.oneof({ weight: 3, arbitrary: value }, json)]);
    const record = fc.record(Object.fromEntries(loose), { requiredKeys: [] });
    return fc.oneof({ weight: 3, arbitrary: record }, record.map(JSON.stringify));
  };
  const text = textOf(["a.ts", "/", "ls", " && ", "*** Update File: ", "Exit code: ", "1"]);
  const call = {
    tool_name: fc.constantFrom("Bash", "Edit", "Read", "apply_patch"),
    tool_input: some({ command: fc.oneof(text, fc.array(json)), file_path: text, patchText: text }),
    tool_response: some({ exit_code: json, originalFile: text, type: fc.constant("create") }),
    hook_event_name: fc.constantFrom("PostToolUse", "PostToolUseFailure"),
  };
  const sent = some({ ...call, tool_calls: fc.array(some(call)), cwd: text, session_id: text, turn_id: text });
  const host = fc.constantFrom(undefined, "claude", "copilot", "gemini");
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(EVENT_NAMES)),
      fc.oneof(sent, sent, json),
      host,
      (kind, fields, host) => {
        const payload = readPayload(kind, fields, host);
        const { cwd, uses } = payload.event;
        expect(EVENT_NAMES[payload.event.kind]).toBe(EVENT_NAMES[kind]);
        expect([cwd, ...uses.flatMap(({ files = [] }) => files)].every(path.isAbsolute)).toBe(true);
        if (kind !== "session.end")
          expect(JSON.stringify(JSON.parse(hostAnswer(payload, { context: "hi" })))).toContain('"hi"');
      },
    ),
    runs(1000),
  );
});

test("any damaged line in the bus journal, beside a board that may be cut short, costs only itself", async () => {
  const box = repository({ HSP_BROKER: "off" });
  const ann = await connected(box, "ann");
  await ann.log("note", { message: "kept" });
  const [kept] = eventsIn(box.journal);
  const boardFile = `${box.journal}.board`;
  const board = readFileSync(boardFile, "utf8");
  const keys = [...Object.keys(kept).filter((key) => key !== "version"), "ref", "until"];
  const kind = fc.constantFrom("ask", "reply", "ticket", "commit", "stage", "edit");
  const whole = { ...kept, id: 2, agent: "bo", ref: "Q1", until: kept.time };
  const altered = fc
    .tuple(kind, fc.constantFrom(...keys), json)
    .map(([kind, key, value]) => JSON.stringify({ ...whole, kind, [key]: value }));
  const cut = fc.tuple(altered, fc.nat(200)).map(([line, length]) => line.slice(0, length));
  const line = fc.oneof({ weight: 6, arbitrary: altered }, cut, textOf(["{", "null", "[]", "1"]));
  await fc.assert(
    fc.asyncProperty(line, fc.nat(2 * board.length), async (damaged, length) => {
      writeFileSync(box.journal, `${JSON.stringify(kept)}\n${damaged}`);
      writeFileSync(boardFile, board.slice(0, length));
      const answers = [await ann.log("journal"), await ann.log("weather")];
      expect(answers[0]).toContain('ann (you) noted "kept"');
      expect(answers.join("\n")).not.toMatch(/undefined|NaN|native code/);
    }),
    runs(100),
  );
});

describe("a checker's output", () => {
  const folder = path.join(REPOSITORY, "routes");
  const manifests = readdirSync(folder).filter((name) => name.endsWith(".yaml"));
  const checkers = manifests.flatMap((name) =>
    Object.values(parse(readFileSync(path.join(folder, name), "utf8")).checkers ?? {}),
  );
  const loose = { pattern: "^(?<file>[^:]*):(?<line>[^:]*):(?<column>[^:]*): (?<message>.+)$" };
  const noise = textOf(["a.go", ":", ": ", "0", "1", "9".repeat(400), ":1:", "error", " [SC1]", "\u001b[31m"], 12);

  test("gives only places that can exist", () => {
    const line = fc.tuple(noise, noise, noise).map(([row, column, rest]) => `a.go:${row}:${column}: ${rest}`);
    const checker = fc.oneof(fc.constantFrom(...checkers), fc.constant(loose));
    fc.assert(
      fc.property(checker, fc.oneof(noise, line), (checker, output) => {
        for (const { range } of [...readFindings(output, checker, String).values()].flat())
          expect(Object.values(range.start).every((index) => Number.isSafeInteger(index) && index >= 0)).toBe(true);
      }),
      runs(2000),
    );
  });

  test("loses no finding, whatever surrounds it and whatever it quotes", () => {
    const quoted = textOf(["name"]).filter((text) => !/[\r\n]/.test(text));
    fc.assert(
      fc.property(noise, fc.constantFrom("\n", "\r\n", "\r"), quoted, (around, eol, name) => {
        const found = readFindings([around, `b.go:3:5: no "${name}"`, around].join(eol), loose, String);
        expect(found.get("b.go")).toMatchObject([
          { range: { start: { line: 2, character: 4 } }, message: `no "${name}"` },
        ]);
      }),
      runs(300),
    );
  });
});
