#!/usr/bin/env node
require("./run.cjs")("core/main.ts", ["broker", ...process.argv.slice(2)]);
