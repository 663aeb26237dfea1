import { inSandbox, insist, median } from "./measure.ts";
import { PROJECTS } from "./projects.ts";

const { file, fill } = PROJECTS.rxjs;
const ROUNDS = 15;

/** Each round has a destination or a name of its own, so that neither side can answer from the round before. */
export default (figure) =>
  inSandbox({}, async (box) => {
    fill(box);
    box.git("init", "-q");
    const { call } = await box.connect();
    const preview = async (tool, args) => {
      const answer = await call(tool, args);
      insist(/ in 29 files[\s\S]*^new errors 0 /m.test(answer) && !/^(incomplete|unresolved)/m.test(answer), answer);
    };
    const rename = (new_name) => preview("lsp_rename", { target: "isFunction", new_name });
    const move = (name) =>
      preview("lsp_move", { symbols: "isFunction", from_path: file, to_path: file.replace("isFunction", name) });
    await median(3, (round) => rename(`warm${round}`));
    await median(3, (round) => move(`warm${round}`));
    const renamed = await median(ROUNDS, (round) => rename(`isCallable${round}`));
    figure("warm, verified preview of a symbol's move in 30 files (rxjs, tsc)", {
      value: await median(ROUNDS, (round) => move(`callable${round}`)),
      limit: 2 * renamed,
      rule: "2 x a rename",
      beside: { "rename of the same symbol": renamed },
    });
  });
