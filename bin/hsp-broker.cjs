#!/usr/bin/env node
const args = process.argv.slice(2);
require("./run.cjs")(args.length === 0 ? "core/cli/broker.ts" : "core/main.ts", ["broker", ...args]);
