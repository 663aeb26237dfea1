import { inSandbox, insist, inTurn, startNode } from "./measure.ts";
import { startPeer } from "./peer.ts";
import { PROJECTS } from "./projects.ts";

export default async function (figure) {
  await inSandbox({}, async (box) => {
    box.copyCorpus("rxjs").write({ "src/lone.ts": "export function lone() {}\n" });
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

    const { hsp, cclsp, node } = await inTurnAlone({
      hsp: fromStart((agent) => agent.client.listTools()),
      async cclsp() {
        const peer = await startPeer(box, "tsc", "ours");
        close = peer.close;
        await peer.client.listTools();
      },
      node: startNode,
    });
    figure("start to tool list", { value: hsp, limit: 6 * node, rule: "6 x node -e 0", beside: { "node -e 0": node } });
    figure("the same, against cclsp", { value: hsp, limit: cclsp, rule: "cclsp" });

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
    for (let round = 0; round < 10; round++) await ask(first);
    const { warm, second, ...starts } = await inTurnAlone({
      warm: () => ask(first),
      second: fromStart(ask),
      "it reaches the broker": fromStart((agent) => agent.call("lsp_session")),
      // A new process also runs each part of a call for the first time, which a call with one row pays as well.
      "an answer of one row": fromStart((agent) => agent.call("lsp_refs", { target: "lone" })),
    });
    for (const [until, start] of Object.entries(starts))
      figure(`a second agent's first answer (rxjs); its start counted until ${until}`, {
        value: second,
        limit: warm + start,
        rule: "warm + start",
        beside: { warm, start },
      });
  });
}
