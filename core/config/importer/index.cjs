"use strict";
// This stays out of the bundle, which has no import().
const { randomUUID } = require("node:crypto");
const path = require("node:path");

/** An import() that compiles TypeScript, and shares no loaded file with an earlier one. */
module.exports = async function createImporter() {
  const namespace = randomUUID();
  const [esm, cjs] = await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  // tsx would apply the `paths` of the working directory's tsconfig.json, and so run whatever file they point at.
  // Its CommonJS half has no option against that, only this variable.
  const before = process.env.TSX_TSCONFIG_PATH;
  process.env.TSX_TSCONFIG_PATH = path.join(__dirname, "tsconfig.json");
  try {
    cjs.register({ namespace });
    return esm.register({ namespace, tsconfig: false }).import;
  } finally {
    if (before === undefined) delete process.env.TSX_TSCONFIG_PATH;
    else process.env.TSX_TSCONFIG_PATH = before;
  }
};
