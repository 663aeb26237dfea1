"use strict";
// Prints `line:column: message` for the syntax errors in the JavaScript or TypeScript on stdin, and runs none of it.
// The argument is the language id. `node --check` knows neither JSX nor types.
const { transform } = require("esbuild");

const loader = { typescript: "ts", typescriptreact: "tsx" }[process.argv[2]] ?? "jsx";
const ambient = /\.d\.[cm]?ts$/.test(process.argv[3]);
transform(require("node:fs").readFileSync(0, "utf8"), { loader, logLevel: "silent" }).catch((failure) => {
  if (!failure.errors?.every(({ location }) => location)) throw failure;
  for (const { location, text } of failure.errors)
    if (!(ambient && text.endsWith("must be initialized")))
      console.log(`${location.line}:${location.column + 1}: ${text}`);
});
