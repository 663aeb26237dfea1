#!/usr/bin/env node
const args = process.argv.slice(2);
const isHook = args[0] === "hook" && args[1] === "stdin" && args.length > 2 && !args[2].startsWith("-");
require("./run.cjs")(isHook ? "core/hosts/stdin.ts" : "core/main.ts", isHook ? args.slice(2) : args);
