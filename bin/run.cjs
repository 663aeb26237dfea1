"use strict";

/** Runs an entry module's `main`, and exits with its status once the output is written. */
module.exports = function run(entry, args) {
  const exit = (status) => process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));
  const start = async () => {
    const { exports, installation } = require("./load.cjs")(entry);
    return exports.main(installation, args);
  };
  start().then(exit, (error) => {
    process.stderr.write(`hsp: ${error.kind ? error.message : error.stack}\n`);
    exit(error.kind === "usage" ? 2 : 1);
  });
};
