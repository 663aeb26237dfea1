import { inSandbox, insist, inTurn, startNode } from "./measure.ts";

import { PROJECTS } from "./projects.ts";

export default async function (figure) {
  await inSandbox({}, async (box) => {
    box.copyCorpus("rxjs");
    let close;
    /** A new client that starts and does its first task. */
    const fromStart = (task) => async () => {
      const agent = await box.connect();
      close = () => agent.client.close();
      await task(agent);
    };
    const inTurnAlone = (tasks) => {
      const closeLast = async () => {
        await close?.();
        close = undefined;
      };
      return inTurn(21, tasks, Object.fromEntries(Object.keys(tasks).map((key) => [key, closeLast])));
    };

    const { hsp, node } = await inTurnAlone({
      hsp: fromStart((agent) => agent.client.listTools()),
      node: startNode,
    });
    figure("start to tool list", { value: hsp, limit: 6 * node, rule: "6 x node -e 0", beside: { "node -e 0": node } });

    const ask = async (agent) => {
      const answer = await agent.call("lsp_refs", { target: "isFunction" });
      insist(answer.includes(`refs ${PROJECTS.rxjs.references} in`), answer);
      return answer;
    };
    const first = await box.connect();
    figure("rxjs's 72 references with source lines", {
      value: (await ask(first)).length,
      unit: "characters",
      limit: 7500,
    });
  });
}
