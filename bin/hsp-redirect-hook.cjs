#!/usr/bin/env node
require("./run.cjs")("hooks/stdin.ts", ["redirect"]);
