/**
 * Preloaded into HSP. Counts the calls that change the disk once the journal exists, and at call number FAULT_AT
 * fails it, or with FAULT=kill ends the process as a kill would. FAULT=stay fails every call from then on.
 * FAULT=read-only refuses every write in the state folder, which permissions cannot do to root.
 */
const fs = require("node:fs");
const path = require("node:path");

const edits = path.join(process.env.XDG_STATE_HOME, "hsp", "edits");
const hasJournal = () => fs.readdirSync(edits).some((name) => /^journal.*\.json$/.test(name));
const at = Number(process.env.FAULT_AT);
let count = 0;

const isReadOnly = (file) => process.env.FAULT === "read-only" && String(file).startsWith(process.env.XDG_STATE_HOME);
const readOnly = () => Object.assign(new Error("read-only file system"), { code: "EROFS" });
const { mkdir } = fs;
fs.mkdir = (folder, ...rest) => (isReadOnly(folder) ? rest.at(-1)(readOnly()) : mkdir(folder, ...rest));

for (const name of ["writeFileSync", "renameSync", "mkdirSync", "rmdirSync", "unlinkSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (isReadOnly(args[0]) && !(name === "mkdirSync" && fs.existsSync(args[0]))) throw readOnly();
    const counts = hasJournal() && !String(args[0]).startsWith(path.join(edits, "journal"));
    if (counts) count++;
    if (!counts || (process.env.FAULT === "stay" ? count < at : count !== at)) return real(...args);
    if (name === "writeFileSync") real(args[0], args[1].subarray(0, 3));
    if (process.env.FAULT === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
}
