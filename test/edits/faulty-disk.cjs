/**
 * Preloaded into HSP. Counts the calls that change the disk once the journal exists, and at call number FAULT_AT
 * fails it, or with FAULT=kill ends the process as a kill would. FAULT=stay fails every call from then on.
 */
const fs = require("node:fs");
const path = require("node:path");

const journal = path.join(process.env.XDG_STATE_HOME, "hsp", "edits", "journal.json");
const at = Number(process.env.FAULT_AT);
let count = 0;

for (const name of ["writeFileSync", "renameSync", "mkdirSync", "rmdirSync", "unlinkSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const counts = fs.existsSync(journal) && !String(args[0]).startsWith(journal);
    if (counts) count++;
    if (!counts || (process.env.FAULT === "stay" ? count < at : count !== at)) return real(...args);
    if (name === "writeFileSync") real(args[0], args[1].subarray(0, 3));
    if (process.env.FAULT === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
}
