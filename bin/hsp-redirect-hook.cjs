#!/usr/bin/env node
require("./run.cjs")("core/hosts/stdin.ts", ["redirect"]);
