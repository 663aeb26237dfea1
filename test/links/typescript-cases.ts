import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { confirmation } from "../edits/support.ts";
import { REPOSITORY } from "../support/sandbox.ts";
import { rename, runnableProject } from "./support.ts";

const TSC = `"${process.execPath}" "${path.join(REPOSITORY, "node_modules/typescript/lib/tsc.js")}"`;
const RUN_TS = `${TSC} --outDir out && "${process.execPath}" out/main.js`;
const TSCONFIG = {
  ".gitignore": "out\ndist\nnode_modules\n",
  "tsconfig.json":
    '{ "compilerOptions": { "strict": true, "target": "es2022", "module": "nodenext", "jsx": "react", "types": [] }, "include": ["*.ts", "*.tsx"] }',
};

export function typeScriptLinks(server, env = {}) {
  describe(`TypeScript with ${server}`, () => {
    const project = runnableProject(TSCONFIG, env);

    test("a key of one test's table is not that of another's, unless that exports it", async () => {
      const table = "const rows = [{ input: 1, out: 2 }];\nconsole.log(rows, rows[0].out);\n";
      const own = `import "./main";\n${table}`;
      project.use({ "main.ts": "export {};\n", "a.test.ts": own, "b.test.ts": own, "c.test.ts": `export ${table}` });
      const { rows } = await project.doubts("lsp_rename", {
        target: "a.test.ts:L2",
        symbol: "out",
        new_name: "result",
      });
      expect(rows).toEqual(["c.test.ts:L1", "c.test.ts:L2"]);
    });

    test("strings and keys that name a member follow it, and those of a namesake stay", async () => {
      const box = project.use(`
        --- account.ts
        export interface Account { id: number; secret?: string }
        export interface Vault { secret: number }
        --- main.ts
        import type { Account, Vault } from "./account";
        type Shown = Omit<Account, "id" | 'secret'>;
        type Part = Pick<Account,
          "secret">;
        type Closed = Omit<Vault, "secret">;
        const shown: Required<Shown> = {};
        // @ts-expect-error
        type Hidden = Shown["secret"];
        const key: keyof Account = "secret";
        const get = <K extends keyof Account>(from: Account, name: K) => from[name];
        const labels: Record<keyof Account, string> = { id: "a", secret: "b" };
        const has = (one: Account | Date) => ["secret" in one];
        const account: Account = { id: 1, secret: "x" };
        const vault: Vault = { secret: 1 };
        const loose = { secret: true };
        const level: { kind: "open" | "secret" } = { kind: "secret" };
        if (level.kind === "secret") console.log("secret");
        console.log(account[key], get(account, "secret"), labels.secret, has(account), account.hasOwnProperty("secret"));
        console.log(Object.prototype.hasOwnProperty.call(account, "secret"), "secret" in vault, vault, loose);
      `);
      await rename(project, RUN_TS, "Account.secret");
      expect(box.read("main.ts").match(/secret/g)).toHaveLength(8);
    });

    test("a literal or a type that is assigned to the symbol's type shares its member", async () => {
      const box = project.use(`
        --- net.ts
        export interface Options { host: string; timeout?: number }
        export const open = (o: Options) => o.host + (o.timeout ?? 30);
        --- presets.ts
        export const quick = { timeout: 1 };
        export class Slow { host = "s"; timeout = 99; }
        export interface Job { host: string; timeout?: number }
        export const job: Job = { host: "j", timeout: 5 };
        --- main.ts
        import { open, type Options } from "./net";
        import { job, quick, Slow } from "./presets";
        const timeout = 2;
        const made: Options[] = ["m"].map((host) => ({ host, timeout }));
        console.log(open({ host: "a", ...quick }), open(new Slow()), made.map(open), quick.timeout, job);
      `);
      await rename(project, RUN_TS, "Options.timeout");
      expect(box.read("main.ts")).toContain("({ host, fresh: timeout })");
    });

    test("what the compiler cannot see is a doubt: casts, `any`, and a library's optional member", async () => {
      const box = project.use(`
        --- main.ts
        interface Row { id: number; note?: string }
        const raw: any = { id: 1, note: "n" };
        const read = (row: Row) => row.note;
        console.log(read(raw), raw.note);
        interface Style { minimumFractionDigits: number }
        const style: Style = { minimumFractionDigits: 2 };
        const wide = { ...style, useGrouping: false };
        console.log((1).toLocaleString("en", wide));
      `);
      const before = project.run(RUN_TS);
      const { rows, settle } = await project.doubts("lsp_rename", { target: "Row.note", new_name: "remark" });
      expect(rows.sort()).toEqual(["main.ts:L2", "main.ts:L4"]);
      await settle({ include: "unresolved" });
      expect(project.run(RUN_TS)).toBe(before);
      expect(box.read("main.ts")).not.toContain("note");
      const digits = await project.doubts("lsp_rename", { target: "Style.minimumFractionDigits", new_name: "digits" });
      expect(digits.rows).toEqual(["main.ts:L8"]);
    });

    test("a member that `Object.assign` fills is its source's, and one that only the runtime or a library reads is a doubt", async () => {
      const box = project.use(`
        --- main.ts
        type Failure = { key: string; text: string };
        class Fault { key!: string; constructor({ text, ...rest }: Failure) { Object.assign(this, rest); } toJSON() { return 1; } }
        const words = { yes: "ja" };
        class Tick implements Iterator<number> { next() { return { value: 1 }; } }
        console.log(new Fault({ key: "k", text: "t" }).key, Object.values(words), Tick.length);
      `);
      await rename(project, RUN_TS, "Fault.key");
      expect(box.read("main.ts")).not.toMatch(/\bkey\b/);
      for (const [target, where] of [
        ["Fault.toJSON", "main.ts:L2"],
        ["words.yes", "main.ts:L3"],
      ])
        expect((await project.doubts("lsp_rename", { target, new_name: "other" })).rows).toEqual([where]);
      expect(await project.fail("lsp_rename", { target: "Tick.next", new_name: "step" })).toContain(
        "belongs to a library",
      );
    });

    test("sorting imports is a doubt if one that only has effects changes places", async () => {
      project.use({
        "a.ts": "export const a = 1;\n",
        "z.ts": "export {};\n",
        "main.ts": 'import "./z";\nimport { a } from "./a";\nconsole.log(a);\n',
      });
      const { rows } = await project.doubts("lsp_fix", { target: "main.ts:L1", kind: "source.organizeImports" });
      expect(rows).toEqual(["main.ts:L1"]);
    });

    test("the literal that a test compares a value with has that value's members", async () => {
      const box = project.use(`
        --- main.ts
        interface Url { host: string; port?: number }
        const parse = (): Url[] => [{ host: "a", port: 1 }];
        const expect = (value: unknown) => ({ toEqual: (other: unknown) => JSON.stringify(value) === JSON.stringify(other) });
        const dock = (): { host: string; port: number } => ({ host: "b", port: 2 });
        console.log(expect(parse()).toEqual([{ host: "a", port: 1 }]), expect(dock()).toEqual({ host: "b", port: 2 }));
      `);
      await rename(project, RUN_TS, "Url.port");
      expect(box.read("main.ts")).toContain('toEqual({ host: "b", port: 2 })');
    });

    test("overloads, merged declarations, accessors, enum members and JSX props are one symbol each", async () => {
      const box = project.use(`
        --- kit.ts
        export const Shape = { sides: 3 };
        export type Shape = typeof Shape;
        export enum Colour { Red = "Red", Blue = "Blue" }
        export class Box { get size() { return 1; } set size(_) {} constructor(public depth = 1) { this.depth = depth; } }
        export function pad(text: string): string;
        export function pad(text: number): string;
        export function pad(text: unknown) { return " " + text; }
        export namespace pad { export const width = 1; }
        --- main.tsx
        import { Box, Colour, pad, Shape } from "./kit";
        const React = { createElement: (make: (props: any) => string, props: unknown) => make(props) };
        const Tag = ({ label }: { label?: string }) => label ?? "none";
        const key: keyof typeof Colour = "Red";
        const shape: Shape = Shape;
        const extra = { label: "b" };
        console.log(shape, Colour[key], Colour["Red"], new Box().size, new Box().depth, pad(1), pad.width, <Tag label="a" />, <Tag {...extra} />);
        import("./kit.js").then(({ pad }) => console.log(pad(2)));
      `);
      const before = project.run(RUN_TS);
      const targets = [
        "kit.ts:L1:C14",
        "Colour.Red",
        "kit.ts:L4:C24",
        "kit.ts:L4:C80",
        "kit.ts:L7:C17",
        "main.tsx:L3:C27",
      ];
      for (const [index, target] of targets.entries())
        await project.apply("lsp_rename", {
          target,
          new_name: "ABCDEFGHIJ".slice(index, index + [5, 3, 4, 5, 3, 5][index]),
        });
      expect(project.run(RUN_TS)).toBe(before);
      expect(box.read("main.tsx")).not.toMatch(/Shape|Red|size|depth|pad| as /);
    });

    test.each(["main.ts:L1:C10", "legacy.js:L1:C10"])(
      "JavaScript and its declaration file change together, from %s",
      async (target) => {
        const box = project.use(`
        --- legacy.js
        function digest(s) { return s.length; }
        class Hash { update() { return 1; } }
        module.exports = { digest, Hash };
        --- legacy.d.ts
        export function digest(s: string): number;
        export class Hash { update(): number }
        --- main.ts
        import { digest, Hash } from "./legacy.js";
        console.log(digest("abc"), new Hash().update());
      `);
        await rename(project, `${TSC} --outDir out && cp legacy.js out && node out/main.js`, target);
        await project.apply("lsp_rename", {
          file_path: target.startsWith("main") ? "legacy.d.ts" : "legacy.js",
          symbol: "update",
          new_name: "feed",
        });
        expect(box.read("legacy.js") + box.read("legacy.d.ts") + box.read("main.ts")).not.toMatch(/digest|update/);
      },
    );

    test("a name that the program or a snapshot reads is a doubt, and a title is not", async () => {
      project.use(`
        --- main.ts
        export class Timeout extends Error {}
        declare function test(title: string, run: () => boolean): void;
        test("Timeout", () =>
          new Timeout().constructor.name === "Timeout");
        --- __snapshots__/main.ts.snap
        exports[\`Timeout 1\`] = \`
        Timeout {}\`;
      `);
      const { rows } = await project.doubts("lsp_rename", { target: "Timeout", new_name: "Late" });
      expect(rows.sort()).toEqual(["__snapshots__/main.ts.snap:L2", "main.ts:L4"]);
    });

    test.each([true, false])("a package that is imported through its build folder (built: %s)", async (isBuilt) => {
      const config =
        '{ "compilerOptions": { "strict": true, "module": "nodenext", "declaration": true, "outDir": "dist", "rootDir": "src", "types": [] } }';
      const box = project.use(`
        --- core/package.json
        { "name": "@shop/core", "exports": { ".": { "types": "./dist/index.d.ts", "default": "./dist/index.js" } } }
        --- core/tsconfig.json
        ${config}
        --- core/src/index.ts
        export * from "./cart";
        --- core/src/cart.ts
        export function total(n: number) { return n; }
        export class Cart { count() { return 1; } }
        --- app/package.json
        { "name": "app" }
        --- app/tsconfig.json
        ${config}
        --- app/src/main.ts
        import { Cart, total } from "@shop/core";
        import * as core from "@shop/core";
        console.log(total(1), core.total(2), { total }, new Cart().count());
      `);
      mkdirSync(box.path("node_modules/@shop"), { recursive: true });
      symlinkSync(box.path("core"), box.path("node_modules/@shop/core"));
      const build = `${TSC} -p core && ${TSC} -p app && node app/dist/main.js`;
      for (const target of ["total", "Cart.count"]) {
        if (isBuilt) project.run(build);
        const preview = await project.call("lsp_rename", {
          target,
          file_path: "core/src/cart.ts",
          new_name: `${target.split(".").pop()}Up`,
        });
        expect(preview).toMatch(/^new errors 0 /m);
        await project.call("lsp_confirm", confirmation(preview));
      }
      expect(project.run(build)).toBe("1 2 { total: [Function: totalUp] } 1\n");
    });
  });
}
