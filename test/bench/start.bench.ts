import { inSandbox, insist, median, middle, nodeStart } from "./measure.ts";
import { startPeer } from "./peer.ts";
import { PROJECTS } from "./projects.ts";

export default async function (figure) {
  await inSandbox({}, async (box) => {
    box.copyCorpus("rxjs");
    let agent;
    /** The time for a new client to start and do its first task. */
    const fromStart = (rounds, task) =>
      median(
        rounds,
        async () => {
          agent = await box.connect();
          await task();
        },
        () => agent?.client.close(),
      );
    const node = await nodeStart();
    const toolList = await fromStart(15, () => agent.client.listTools());
    let peer;
    const peerList = async () => {
      peer = await startPeer(box, "tsc", "ours");
      await peer.client.listTools();
    };
    const cclsp = await median(9, peerList, () => peer?.close());
    await peer.close();
    figure("start to tool list", {
      value: toolList,
      limit: Math.min(6 * node, cclsp),
      rule: "6 x node -e 0, and cclsp",
      beside: { "node -e 0": node, cclsp },
    });

    const ask = async () => {
      const answer = await agent.call("lsp_refs", { target: "isFunction" });
      insist(answer.includes(`refs ${PROJECTS.rxjs.references} in`), answer);
      return answer;
    };
    figure("rxjs's 72 references with source lines", { value: (await ask()).length, unit: "characters", limit: 7500 });
    const warm = await median(21, ask);
    // A new process also runs each part of a call for the first time, which a call with one row pays as well.
    box.write({ "src/lone.ts": "export function lone() {}\n" });
    const firsts = {
      second: ask,
      toBroker: () => agent.call("lsp_session"),
      toOneRow: () => agent.call("lsp_refs", { target: "lone" }),
    };
    const times = { second: [], toBroker: [], toOneRow: [] };
    for (let round = 0; round < 15; round++)
      for (const [key, task] of Object.entries(firsts)) times[key].push(await fromStart(1, task));
    const second = middle(times.second);
    for (const [key, until] of [
      ["toBroker", "it reaches the broker"],
      ["toOneRow", "an answer of one row"],
    ]) {
      const start = middle(times[key]);
      figure(`a second agent's first answer (rxjs); its start counted until ${until}`, {
        value: second,
        limit: warm + start,
        rule: "warm + start",
        beside: { warm, start },
      });
    }
  });
}
