import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { INSTALLED, TOOLS } from "../support/sandbox.ts";
import { inSandbox, insist, inTurn, timed } from "./measure.ts";
import { PROJECTS } from "./projects.ts";
import { rawClient } from "./raw.ts";

const inProject = (fill, task) =>
  inSandbox(INSTALLED, async (box) => {
    fill(box);
    box.git("init", "-q");
    await task(box, await box.connect());
  });

function monaco(box) {
  cpSync(path.join(TOOLS, "corpus/monaco-editor-core/esm/vs"), box.path("vs"), { recursive: true });
  const compilerOptions = { allowJs: true, noEmit: true, target: "es2022", module: "preserve" };
  box.write({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
}

const ambiguous = (agent, target) =>
  timed(async () => {
    const answer = await agent.fail("lsp_refs", { target });
    insist(/is ambiguous[\s\S]*^\[\d+\] /m.test(answer), answer);
  });

const QUESTIONS = {
  go: (figure) =>
    inProject(
      (box) => cpSync(path.join(TOOLS, "conda/go/src"), box.root, { recursive: true, dereference: true }),
      async (_, agent) =>
        figure("candidates for Name, first call (Go's standard library)", {
          value: await ambiguous(agent, "Name"),
          limit: 2000,
        }),
    ),

  monaco: (figure) =>
    inProject(monaco, async (box, agent) => {
      figure("candidates for dispose, first call (monaco)", { value: await ambiguous(agent, "dispose"), limit: 1000 });
      await agent.call("lsp_refs", { file_path: "vs/base/common/errors.js", symbol: "illegalState" });
      let answer = "";
      const value = await timed(async () => (answer = await agent.call("lsp_grep", { query: "value" })));
      insist(answer.match(/^\[\d+\] /gm)?.length === 30, answer);
      const answered = /^incomplete: (.{60})/m.exec(answer)?.[1] ?? "whole";
      figure("lsp_grep value, on a warm server (monaco)", { value, limit: 5000, beside: { answered } });
      await largeRename(figure, box, agent);
    }),

  sympy: (figure) =>
    inProject(
      (box) => box.copyCorpus("sympy"),
      async (box, agent) => {
        const client = await rawClient("ty", box.root);
        const file = "sympy/core/basic.py";
        let count = 0;
        const raw = await timed(
          async () => (count = (await client.references(file, client.find(file, "def args"))).length),
        );
        await client.close();
        const value = await timed(async () => {
          const answer = await agent.call("lsp_refs", { target: "Basic.args" });
          insist(Number(/refs (\d+)/.exec(answer)?.[1]) >= count, answer);
        });
        const beside = { raw, "references that ty lists": count };
        figure("references to Basic.args, first call (sympy)", {
          value,
          limit: 2 * raw + 2000,
          rule: "2 x raw + 2 s",
          beside,
        });
      },
    ),

  minified: (figure) =>
    inProject(PROJECTS.rxjs.fill, async (box, agent) => {
      const bundle = `${"function errorContext(e){return e.errorContext()};".repeat(22_000)}\n`;
      const ask = async () => {
        const answer = await agent.call("lsp_refs", { target: "captureError" });
        insist(/refs 4 /.test(answer) && !answer.includes("incomplete"), answer);
      };
      const writing = (word) => () => box.write({ "public/app.js": bundle.replaceAll("errorContext", word) });
      await ask();
      const times = await inTurn(
        9,
        { spelled: ask, other: ask },
        { spelled: writing("captureError"), other: writing("somethingElse") },
      );
      figure("references to a name that a 1.1 MB minified file spells (rxjs)", {
        value: times.spelled,
        limit: times.other + 20,
        rule: "without + 20",
        beside: { "when the file does not spell it": times.other },
      });
    }),
};

export default async function (figure) {
  const only = process.env.BENCH_PROJECTS?.split(",");
  for (const [name, ask] of Object.entries(QUESTIONS)) if (!only || only.includes(name)) await ask(figure);
}

async function largeRename(figure, box, agent) {
  const [file, name, new_name] = ["vs/base/common/lifecycle.js", "Disposable", "Releasable"];
  const client = await rawClient("tsc", box.root);
  const position = client.find(file, `export class ${name}`);
  await client.references(file, position);
  let files = [];
  const raw = await timed(async () => {
    const { changes } = await client.request("textDocument/rename", file, { position, newName: new_name });
    files = Object.keys(changes).map((uri) => fileURLToPath(uri));
    for (const one of files) await client.send(one, readFileSync(one, "utf8").replace(/\bDisposable\b/g, new_name));
    await Promise.all(files.map(client.diagnostics));
  });
  await client.close();
  const [limit, rule, beside] = [2 * raw, "2 x raw", { "raw rename and diagnostics": raw }];
  const preview = await timed(async () => {
    const answer = await agent.call("lsp_rename", { file_path: file, symbol: name, new_name });
    insist(answer.includes(`in ${files.length} files`) && /^new errors 0 /m.test(answer), answer);
  });
  figure(`preview of a ${files.length}-file rename (monaco)`, { value: preview, limit, rule, beside });
  const confirm = await timed(() => agent.call("lsp_confirm", { skip: "unresolved" }));
  figure("its confirm", { value: confirm, limit, rule, beside });
}
