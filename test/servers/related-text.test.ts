import { expect, test } from "vitest";
import { INSTALLED, rows, sandbox } from "../support/sandbox.ts";

/** Lists a file's errors while other files have the given texts. */
const TRY = `export default {
  apiVersion: 1,
  description: "Errors under an overlay.",
  effect: "read",
  input: { type: "object", properties: { file: { type: "string" }, texts: { type: "string" } } },
  async run({ file, texts }, ctx) {
    const [{ findings, gaps }] = await ctx.diagnose([file], JSON.parse(texts));
    for (const gap of gaps) ctx.incomplete(gap);
    return findings.filter(({ severity }) => severity === 1).map(({ code }) => "error " + code).join() || "clean";
  },
};`;

const price = (name) => `export function ${name}(): number {\n  return 1;\n}\n`;
const component = (name) => `<script lang="ts">\nimport { ${name} } from "./price";\n${name}();\n</script>\n`;

test.each(["vue", "svelte"])(
  "the %s server sees a TypeScript file's trial text, then the disk's",
  async (extension) => {
    const cart = `Cart.${extension}`;
    const box = sandbox(
      {
        "package.json": "{}",
        "tsconfig.json": '{ "compilerOptions": { "module": "preserve", "types": [] }, "include": ["*"] }',
        "price.ts": price("total"),
        [cart]: component("total"),
      },
      INSTALLED,
    );
    const { call } = await box.allowBuilds().configure("tools/lsp_try.ts", TRY).connect();
    const tried = async (files) => {
      const texts = Object.fromEntries(Object.entries(files).map(([name, text]) => [box.path(name), text]));
      return (await call("lsp_try", { file: box.path(cart), texts: JSON.stringify(texts) })).split("\n").slice(1);
    };
    const onDisk = async () => rows(await call("lsp_diagnostics", { file_path: cart, severity: "error" }));

    expect(await tried({ "price.ts": price("sum"), [cart]: component("sum") })).toEqual(["clean"]);
    expect(await onDisk()).toEqual([]);
    expect(await tried({ "price.ts": price("sum") })).toEqual(["error 2305"]);
    expect(await onDisk()).toEqual([]);
    box.write({ "price.ts": price("due") });
    expect(await onDisk()).toEqual([`${cart}:L2`]);
  },
);
