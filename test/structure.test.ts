import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "./support/sandbox.ts";

const KERNEL = ["model", "api", "config", "routing", "registry"];
const FRONTS = ["runtime", "mcp", "cli", "hosts", "main.ts"];
const BASE = ["core/model", "core/api", "core/os"];
const SESSION = [
  ...BASE,
  "core/config",
  "core/routing",
  "core/broker/client.ts",
  "core/broker/protocol.ts",
  "core/lsp/replies.ts",
];
const PUBLIC = ["core/api/index.ts"];

/** What each part may import besides itself. A part or an import that is not listed is denied. */
const MAY_IMPORT = {
  "core/model": [],
  "core/api": ["core/model"],
  "core/os": ["core/model"],
  "core/config": [...BASE, "schemas"],
  "core/routing": [...BASE, "core/config", "schemas"],
  "core/registry": [...BASE, "core/config", "schemas"],
  "core/lsp": BASE,
  "core/broker": [...BASE, "core/lsp"],
  "core/session": SESSION,
  "core/code": [...SESSION, "core/session"],
  "core/impact": [...SESSION, "core/session", "core/code"],
  "core/edit": [...SESSION, "core/session", "core/code", "core/impact"],
  ...Object.fromEntries(FRONTS.map((front) => [`core/${front}`, ["core", "schemas"]])),
  tools: PUBLIC,
  routes: PUBLIC,
  hooks: [...PUBLIC, "tools/bus", "tools/shared"],
  bin: ["package.json"],
};

const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
  cwd: REPOSITORY,
  encoding: "utf8",
})
  .split("\0")
  .filter((file) => file && existsSync(path.join(REPOSITORY, file)));
const code = files.filter((file) => /\.[cm]?[jt]s$/.test(file));
const sources = code.filter((file) => !file.startsWith("test/") && file !== "vitest.config.ts");
const core = sources.filter((file) => file.startsWith("core/"));
const textOf = (file) => readFileSync(path.join(REPOSITORY, file), "utf8");
const isIn = (part, file) => file === part || file.startsWith(`${part}/`);
const importsOf = (file) =>
  [...textOf(file).matchAll(/(?:\bfrom |\bimport ?\(?|\brequire\()["`](\.[^"`$]+)["`]/g)].map(([, relative]) =>
    path.posix.join(path.posix.dirname(file), relative),
  );
const linesMatching = (list, pattern) =>
  list.flatMap((file) =>
    textOf(file)
      .split("\n")
      .flatMap((line) => (pattern.test(line) ? `${file}: ${line.trim()}` : [])),
  );

test("a file imports only what its part may", () => {
  const edges = sources.flatMap((file) => importsOf(file).map((target) => [file, target]));
  expect(edges.length).toBeGreaterThan(1000);
  const partOf = (file) => Object.keys(MAY_IMPORT).find((part) => isIn(part, file));
  expect(sources.filter((file) => !partOf(file))).toEqual([]);
  const isAllowed = ([file, target]) => [partOf(file), ...MAY_IMPORT[partOf(file)]].some((part) => isIn(part, target));
  expect(edges.filter((edge) => !isAllowed(edge)).map((edge) => edge.join(" -> "))).toEqual([]);
});

test("no file imports itself through others, not even for a type", () => {
  const [done, cycles] = [new Set(), []];
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" -> "));
    if (trail.includes(file) || done.has(file) || !sources.includes(file)) return;
    for (const target of importsOf(file)) visit(target, [...trail, file]);
    done.add(file);
  };
  for (const file of sources) visit(file, []);
  expect(cycles).toEqual([]);
});

test("the core stays small", () => {
  const linesIn = (list) => list.reduce((sum, file) => sum + textOf(file).split("\n").length - 1, 0);
  const among = (parts) => (file) => parts.some((part) => isIn(`core/${part}`, file));
  expect(linesIn(core.filter(among(KERNEL))), "the kernel").toBeLessThanOrEqual(3500);
  expect(linesIn(core.filter((file) => !among(FRONTS)(file))), "the kernel and the engine").toBeLessThan(13_000);
});

test("no folder of code holds more than 20 files, other than tools/ and routes/", () => {
  const folders = new Set(code.map((file) => path.posix.dirname(file)));
  const isFull = (folder) => files.filter((file) => path.posix.dirname(file) === folder).length > 20;
  expect([...folders].filter(isFull).filter((folder) => !["tools", "routes"].includes(folder))).toEqual([]);
});

test("no two exported types share a name", () => {
  const names = sources.flatMap((file) =>
    [...textOf(file).matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => name),
  );
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test("only core/os asks which platform this is", () => {
  const others = core.filter((file) => !isIn("core/os", file));
  expect(linesMatching(others, /process\.platform|\bIS_WINDOWS\b|"win32"|"darwin"/)).toEqual([]);
});

test("the core knows no language or server, by name or by habit", () => {
  const named =
    /\b(python|pyright|basedpyright|rust|cargo|gopls|golang|clangd|csharp|tsserver|ruff|eslint|pyvenv|vue|svelte)\b/i;
  const habits =
    /\b__\w+__|\bself\b[|"]|"(default|dist|as|extends|implements)"|\bindex\||\b(extends\|implements|dist\|)/;
  expect(linesMatching(core, named)).toEqual([]);
  expect(linesMatching(core, habits)).toEqual([]);
});
