import { expect, test } from "vitest";
import { rows, sandbox } from "../support/sandbox.ts";

const config = (options, more = {}) => JSON.stringify({ compilerOptions: { lib: ["es5"], ...options }, ...more });
const manifest = (more) => JSON.stringify(more);
/** An error only under `strict`. */
const LOOSE = "export const twice = (n) => n * 2;\n";

test("a file is checked under the config of the project's own type check, or else its nearest", async () => {
  const many = Array.from({ length: 210 }, (_, index) => [`packages/a/more/m${index}.ts`, "export {};\n"]);
  const box = sandbox({
    "package.json": manifest({ scripts: { check: "biome check && tsc" } }),
    "tsconfig.json": config({ noEmit: true, strict: false }, { include: ["packages"] }),
    "packages/a/package.json": manifest({ scripts: { types: "tsc --declaration" } }),
    "packages/a/tsconfig.json": config({ strict: true }),
    "packages/a/a.ts": LOOSE,
    "packages/own/package.json": manifest({ scripts: { check: "tsc --noEmit" } }),
    "packages/own/tsconfig.json": config({ strict: true }),
    "packages/own/own.ts": LOOSE,
    "packages/named/package.json": manifest({ scripts: { check: "tsc -p 'tsconfig check.json' --noEmit" } }),
    "packages/named/tsconfig.json": config({ strict: false }),
    "packages/named/tsconfig check.json": config({ strict: true }, { extends: "./tsconfig.json", include: ["src"] }),
    "packages/named/src/checked.ts": LOOSE,
    "packages/named/left-out.ts": LOOSE,
    "example/tsconfig.json": config({ strict: true }),
    "example/example.ts": LOOSE,
    // More files than stay open, since the server has crashed on closing one.
    ...Object.fromEntries(many),
  }).commit();
  const { call } = await box.connect();
  const errors = async (file_path) => rows(await call("lsp_diagnostics", { file_path, severity: "error" }));
  expect(await errors(".")).toEqual([
    "example/example.ts:L1",
    "packages/named/src/checked.ts:L1",
    "packages/own/own.ts:L1",
  ]);
  box.write({ "package.json": "{}" });
  expect(await errors("packages/a/a.ts")).toEqual(["packages/a/a.ts:L1"]);
  expect(box.read("../state/hsp/broker.log")).not.toContain("exited");
  expect(box.git("status", "--porcelain")).toBe(" M package.json\n");
});

test("a config that was written for TypeScript 5 keeps its defaults and its baseUrl", async () => {
  const box = sandbox({
    "package.json": manifest({ devDependencies: { typescript: "^5.9.3" } }),
    "base.json": config({ baseUrl: "src", paths: { "@/*": ["lib/*"] } }),
    "tsconfig.json": '{\n  // A comment.\n  "extends": "./base.json",\n}\n',
    "node_modules/@types/host/index.d.ts": "declare const host: string;\n",
    "src/lib/tax.ts": "export const tax = 1;\n",
    "src/app.ts": `import "./app.css";\nimport { tax } from "lib/tax";\nimport * as same from "@/tax";\nhost.length + tax + same.tax;\n${LOOSE}`,
  });
  const { call } = await box.connect();
  const check = () => call("lsp_diagnostics", { file_path: "app.ts" });
  expect(await check()).toMatch(/^\[tsc \S+\]\nNo diagnostics/);
  box.write({ "base.json": config({ baseUrl: "src", strict: true }) });
  expect(rows(await check())).toEqual(["src/app.ts:L3", "src/app.ts:L5"]);
  box.write({ "tsconfig.json": config({ strict: false }), "package.json": "{}" });
  expect(rows(await check())).toEqual([1, 2, 3, 4].map((line) => `src/app.ts:L${line}`));
  box.write({ "tsconfig.json": config({ noUnusedLocals: true }), "src/app.ts": "const unused = 1;\nexport {};\n" });
  expect(await check(), "the compiler fails on this").toContain("1 error, 0 warnings");
});
