import { inSandbox, insist } from "./measure.ts";
import { PROJECTS } from "./projects.ts";

/** Counts the requests that bind a name's hits, on a cold server. */
export default (figure) =>
  inSandbox({}, async (box) => {
    PROJECTS.effect.fill(box);
    box.git("init", "-q");
    const { call } = await box.connect();
    const answer = await call("lsp_grep", { query: "dual" });
    const counts = [...answer.matchAll(/refs (\d+)/g)].map(([, count]) => Number(count));
    insist(counts[0] === PROJECTS.effect.references && !answer.includes("incomplete:"), answer);
    const requests = [...(await call("lsp_session")).matchAll(/textDocument\/\w+ (\d+)/g)];
    figure("requests for `lsp_grep dual` (effect, tsc)", {
      value: requests.reduce((sum, [, count]) => sum + Number(count), 0),
      unit: "requests",
      beside: { hits: counts.reduce((sum, count) => sum + count), symbols: counts.length },
    });
  });
