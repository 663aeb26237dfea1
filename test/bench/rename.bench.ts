import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { inSandbox, insist, median } from "./measure.ts";
import { PROJECTS } from "./projects.ts";
import { rawClient } from "./raw.ts";

const { file, declaration, fill } = PROJECTS.rxjs;
const ROUNDS = 15;

/** Each round has a new name of its own, so that neither side can answer from the round before. */
export default (figure) =>
  inSandbox({}, async (box) => {
    fill(box);
    box.git("init", "-q");
    const client = await rawClient("tsc", box.root);
    const position = client.find(file, declaration);
    const raw = async (newName, checksEdit) => {
      const { changes } = await client.request("textDocument/rename", file, { position, newName });
      const files = Object.keys(changes).map((uri) => fileURLToPath(uri));
      insist(files.length === 29, `${files.length} files`);
      for (const one of checksEdit ? files : [])
        await client.send(one, readFileSync(one, "utf8").replace(/(?<![/\w])isFunction\b/g, newName));
      const errors = (await Promise.all(files.map(client.diagnostics))).flat().filter(({ severity }) => severity === 1);
      insist(errors.length === 0, JSON.stringify(errors[0]));
      for (const one of checksEdit ? files : []) await client.send(one);
    };
    await median(3, (round) => raw(`warm${round}`, true));
    const edited = await median(ROUNDS, (round) => raw(`isCallable${round}`, true));
    const unchanged = await median(ROUNDS, (round) => raw(`isCallable${round}`, false));
    await client.close();

    const { call } = await box.connect();
    const preview = async (new_name) => {
      const answer = await call("lsp_rename", { target: "isFunction", new_name });
      insist(/72 edits in 29 files[\s\S]*^new errors 0 /m.test(answer) && !answer.includes("incomplete"), answer);
    };
    await median(3, (round) => preview(`warm${round}`));
    figure("warm, verified preview of a 29-file rename (rxjs, tsc)", {
      value: await median(ROUNDS, (round) => preview(`isCallable${round}`)),
      limit: 3 * edited,
      rule: "3 x raw",
      beside: { "raw rename and diagnostics of the edited files": edited, "the same of unchanged files": unchanged },
    });
  });
