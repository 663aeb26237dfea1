import { inSandbox, insist, median } from "./measure.ts";
import { PROJECTS } from "./projects.ts";

const ROUNDS = 15;

/** Each round has a new name of its own, so that neither tool can answer from the round before. */
export default (figure) =>
  inSandbox({}, async (box) => {
    PROJECTS.rxjs.fill(box);
    box.git("init", "-q");
    const { call } = await box.connect();
    const timed = async (tool, argsFor) => {
      const preview = async (name) => {
        const answer = await call(tool, { target: "isFunction", ...argsFor(name) });
        insist(/edits in 29 files[\s\S]*^new errors 0 /m.test(answer) && !answer.includes("incomplete"), answer);
      };
      await median(3, (round) => preview(`_warm${round}`));
      return median(ROUNDS, (round) => preview(`_other${round}`));
    };
    const rename = await timed("lsp_rename", (new_name) => ({ new_name }));
    figure("warm, verified preview of a new parameter in 29 files (rxjs, tsc)", {
      value: await timed("lsp_signature", (name) => ({ add: `${name}: boolean`, value: "false" })),
      limit: 2 * rename,
      rule: "2 x rename",
      beside: { "a rename of the same function": rename },
    });
  });
