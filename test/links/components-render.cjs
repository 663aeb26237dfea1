// Runs a script that imports Vue or Svelte components, which their own compilers translate.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { build } = require("esbuild");

const own = createRequire(path.resolve("package.json"));

function compileVue(file, text) {
  const { parse, compileScript, compileTemplate } = own("vue/compiler-sfc");
  const { descriptor } = parse(text, { filename: file });
  const fs = { fileExists: require("node:fs").existsSync, readFile: (one) => readFileSync(one, "utf8") };
  const { content } = compileScript(descriptor, { id: "x", inlineTemplate: true, genDefaultAs: "component", fs });
  if (descriptor.scriptSetup) return `${content}\nexport default component;`;
  const { code } = compileTemplate({ id: "x", filename: file, source: descriptor.template.content });
  return `${content}\n${code}\nexport default { ...component, render };`;
}

function compile({ path: file }) {
  const text = readFileSync(file, "utf8");
  if (file.endsWith(".vue")) return { contents: compileVue(file, text), loader: "ts" };
  return { contents: own("svelte/compiler").compile(text, { generate: "server" }).js.code };
}

const [entry] = process.argv.slice(2);
build({
  entryPoints: [entry],
  bundle: true,
  write: false,
  platform: "node",
  external: ["vue"],
  logLevel: "error",
  plugins: [{ name: "components", setup: (bundler) => bundler.onLoad({ filter: /\.(vue|svelte)$/ }, compile) }],
}).then(({ outputFiles }) => new Function("require", outputFiles[0].text)(own));
