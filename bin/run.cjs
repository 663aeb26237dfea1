"use strict";

/** Runs an entry module's `main`, and exits with its status once the output is written. A hook's is always 0. */
module.exports = function run(entry, args) {
  const exit = (status) => process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));
  const start = async () => {
    const { exports, installation } = require("./load.cjs")(entry);
    return exports.main(installation, args);
  };
  start().then(exit, (error) => {
    process.stderr.write(`hsp: ${error.kind ? error.message : error.stack}\n`);
    // Some hosts deny the tool call when a hook fails.
    if (entry === "core/hosts/stdin.ts") exit(0);
    else exit(error.kind === "usage" ? 2 : 1);
  });
};
