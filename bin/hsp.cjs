#!/usr/bin/env node
require("./run.cjs")("core/main.ts", process.argv.slice(2));
