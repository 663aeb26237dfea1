"use strict";
// Prints `line:column: message` for the first syntax error in the JSON on stdin. The argument is the language id.
const { parse, printParseErrorCode } = require("jsonc-parser");

const text = require("node:fs").readFileSync(0, "utf8");
const lenient = process.argv[2] === "jsonc";
const errors = [];
parse(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient, allowEmptyContent: lenient });
for (const { error, offset } of errors.slice(0, 1)) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  const words = printParseErrorCode(error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  console.log(`${lines.length}:${lines.at(-1).length + 1}: ${words}`);
}
