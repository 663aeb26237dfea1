"use strict";
// Plugin hosts and `npm install -g <git url>` run no build step, and no generated code is committed.
// So the TypeScript is bundled on first use, and the bundle is cached until a source file changes.
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const root = path.dirname(__dirname);
const SOURCES = ["bin", "core", "hooks", "routes", "schemas", "tools"];

/** Runs an entry module's bundle, and returns its exports with what it needs to know about this installation. */
module.exports = function load(entry) {
  const file = fileOf(entry);
  const cached = read(file);
  const { code, cachedData } = cached ?? bundler()(root, entry, file);
  const bundle = { exports: {} };
  new vm.Script(code, { filename: `${file}.cjs`, cachedData }).runInThisContext()(bundle, require, __filename);
  const installation = { root, version: require("../package.json").version, build: code.slice(2, 14), require };
  return { exports: bundle.exports, installation };
};

/** The build that an entry module's bundle has, without running it. */
module.exports.buildOf = (entry) => {
  const file = fileOf(entry);
  if (fs.existsSync(`${file}.build`)) return fs.readFileSync(`${file}.build`, "latin1");
  return bundler()(root, entry, file).code.slice(2, 14);
};

function fileOf(entry) {
  const runtime = digest(root + entry + process.version + process.versions.bun);
  return path.join(cacheFolder(), `${path.parse(entry).name}-${runtime}-${sourceVersion()}`);
}

/** A host that loads a plugin from a folder, or whose install failed, leaves the dependencies out and says nothing. */
function bundler() {
  try {
    return require("./bundle.cjs");
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
    throw Object.assign(new Error(`HSP's dependencies are not installed. Run \`npm ci\` in ${root}.`), {
      kind: "failed",
    });
  }
}

function cacheFolder() {
  const base = process.env.XDG_CACHE_HOME;
  return path.join(
    base && path.isAbsolute(base) ? base : path.join(require("node:os").homedir(), ".cache"),
    "hsp",
    "bundles",
  );
}

/** npm gives every file of a package the same mtime, so the time of the last change to the inode is used. */
function sourceVersion() {
  let sum = 0;
  const add = (file) => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of fs.readdirSync(file)) name.endsWith(".yaml") || add(`${file}/${name}`);
    // Every hook pays for this, and arithmetic costs less than hashing the stamps as text.
    else if (stats) sum = (sum * 31 + Math.round(stats.ctimeMs) + stats.size) % 2 ** 47;
  };
  for (const name of [...SOURCES, "package.json", "node_modules/.package-lock.json"]) add(path.join(root, name));
  return sum.toString(36);
}

/** Loading node:crypto would cost a hook a tenth of its time, and this only has to notice a change. */
function digest(text) {
  let [a, b] = [0x811c9dc5, 5381];
  for (let index = 0; index < text.length; index++) {
    a = Math.imul(a ^ text.charCodeAt(index), 0x01000193);
    b = Math.imul(b, 33) + text.charCodeAt(index);
  }
  return (a >>> 0).toString(36) + (b >>> 0).toString(36);
}

function read(file) {
  try {
    return { code: fs.readFileSync(`${file}.cjs`, "latin1"), cachedData: fs.readFileSync(`${file}.v8`) };
  } catch {
    return undefined;
  }
}
