"use strict";
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const v8 = require("node:v8");
const vm = require("node:vm");
const { buildSync } = require("esbuild");
const writeFileAtomic = require("write-file-atomic");

const KEEP_MS = 30 * 24 * 3600 * 1000;

/** Bundles an entry module into one function, and stores it with V8's compiled code at `file`. */
module.exports = function bundle(root, entry, file) {
  const { outputFiles } = buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: "node",
    format: "cjs",
    target: "node20",
    minifyWhitespace: true,
    legalComments: "none",
    tsconfigRaw: {},
    // These load files of their own by path.
    external: ["cosmiconfig", "esbuild", "tsx", "web-tree-sitter"],
    // A script from the cache has no import(), so it becomes require().
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
    logLevel: "error",
  });
  // Escaping what is not ASCII lets V8 keep the text at one byte a character.
  const body = outputFiles[0].text.replace(
    /[^\0-\x7f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const build = createHash("sha256").update(body).digest("hex").slice(0, 12);
  const code = `//${build}\n(function (module, require, __filename) {${body}\n})`;
  // pi may run its extension in Bun, which has no V8.
  const setFlag = process.versions.bun ? () => {} : v8.setFlagsFromString;
  setFlag("--no-lazy");
  const script = new vm.Script(code, { filename: `${file}.cjs` });
  setFlag("--lazy");
  const cachedData = script.createCachedData();
  try {
    store(file, code, cachedData, build);
  } catch {
    // Without a cache HSP only starts more slowly.
  }
  return { code, cachedData };
};

/** Also removes this installation's older bundles, and any that are a month old. */
function store(file, code, cachedData, build) {
  const folder = path.dirname(file);
  const own = path.basename(file);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(`${file}.build`, build);
  writeFileAtomic.sync(`${file}.v8`, cachedData);
  writeFileAtomic.sync(`${file}.cjs`, code);
  for (const name of fs.readdirSync(folder).filter((other) => !other.startsWith(own))) {
    const outdated = name.startsWith(own.slice(0, own.lastIndexOf("-") + 1));
    if (outdated || Date.now() - fs.statSync(path.join(folder, name)).mtimeMs > KEEP_MS)
      fs.rmSync(path.join(folder, name), { force: true });
  }
}
