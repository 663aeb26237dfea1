import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "./support/sandbox.ts";

/** What each part may import besides itself. Parts that are not listed are the fronts, which may import anything. */
const MAY_IMPORT = {
  "core/model": [],
  "core/config": ["core/model", "schemas"],
  "core/routing": ["core/model", "core/config", "schemas"],
  "core/lsp": ["core/model"],
  "core/bus": ["core/model"],
  "core/broker": ["core/model", "core/lsp", "core/bus"],
  "core/workspace": ["core/model", "core/config", "core/routing", "core/broker", "core/bus"],
  "core/api.ts": ["core/model", "core/config", "core/routing", "core/workspace", "core/broker", "core/bus"],
  "core/registry": [
    "core/model",
    "core/config",
    "core/routing",
    "core/workspace",
    "core/broker",
    "core/api.ts",
    "schemas",
  ],
  tools: ["core/api.ts"],
  routes: ["core/api.ts"],
};

const sources = (folder) =>
  readdirSync(path.join(REPOSITORY, folder), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => `${folder}/${name}`);
const textOf = (file) => readFileSync(path.join(REPOSITORY, file), "utf8");
const partOf = (file) =>
  file
    .split("/")
    .slice(0, file.startsWith("core/") ? 2 : 1)
    .join("/");

test("imports point one way", () => {
  const edges = ["core", "tools", "routes"].flatMap(sources).flatMap((file) =>
    [...textOf(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, relative]) => ({
      file,
      target: path.posix.join(path.posix.dirname(file), relative),
    })),
  );
  expect(edges.length).toBeGreaterThan(300);
  expect(
    edges.filter(
      ({ file, target }) =>
        MAY_IMPORT[partOf(file)] && ![partOf(file), ...MAY_IMPORT[partOf(file)]].includes(partOf(target)),
    ),
  ).toEqual([]);
});

test("the core names no language or server", () => {
  const named = /\b(python|pyright|basedpyright|rust|cargo|gopls|golang|clangd|csharp|tsserver|ruff|eslint|pyvenv)\b/i;
  expect(
    sources("core").flatMap((file) =>
      textOf(file)
        .split("\n")
        .filter((line) => named.test(line))
        .map((line) => `${file}: ${line}`),
    ),
  ).toEqual([]);
});
