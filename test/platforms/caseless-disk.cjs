/**
 * Preloaded into HSP. Below CASELESS_FOLDER it finds a file by any spelling of its name and keeps the one that it was
 * given, as the usual file systems of macOS and Windows do.
 */
const fs = require("node:fs");
const path = require("node:path");

const { readdirSync, renameSync } = fs;

function stored(file) {
  if (typeof file !== "string" || !file.startsWith(`${process.env.CASELESS_FOLDER}/`)) return file;
  const [folder, name] = [stored(path.dirname(file)), path.basename(file)];
  try {
    return path.join(folder, readdirSync(folder).find((one) => one.toLowerCase() === name.toLowerCase()) ?? name);
  } catch {
    return path.join(folder, name);
  }
}

const caseless =
  (real) =>
  (file, ...rest) =>
    real(stored(file), ...rest);
for (const name of ["stat", "lstat", "readFile", "readdir", "exists", "access", "open", "unlink"])
  fs[`${name}Sync`] = caseless(fs[`${name}Sync`]);
fs.realpathSync.native = caseless(fs.realpathSync.native);
fs.renameSync = (from, to) => renameSync(stored(from), path.join(stored(path.dirname(to)), path.basename(to)));
