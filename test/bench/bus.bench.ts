import { writeFileSync } from "node:fs";
import path from "node:path";
import { eventsIn } from "../bus/agents.ts";
import { inSandbox, insist, median } from "./measure.ts";

export default async function (figure) {
  const [small, large] = [await measure(1000), await measure(100_000)];
  for (const [name, value] of Object.entries(large))
    figure(`bus with 100,000 events: ${name}`, {
      value,
      ...(name !== REBUILD && { limit: 2 * small[name], rule: "2 x with 1,000" }),
      beside: { "with 1,000": small[name] },
    });
}

const REBUILD = "first call, which makes the board";

function measure(count) {
  return inSandbox({ HSP_EDIT_DIAGNOSTICS: "off" }, async (box) => {
    box.write({ "a.ts": "" }).commit();
    const journal = path.join(box.home, "bus.jsonl");
    box.env.HSP_BUS_LOG = journal;
    const agent = await box.connect({ env: { HSP_AGENT_ID: "me" } });
    await agent.call("lsp_log", { action: "ticket", message: "Measure" });
    // Eight agents edit 500 files. All is in one file, several times the size at which it would have been rotated.
    const [first] = eventsIn(journal);
    const edit = (id) => ({ ...first, id, agent: `w${id % 8}`, kind: "edit", message: "", files: [`f${id % 500}.ts`] });
    const events = [first, ...Array.from({ length: count - 1 }, (_, index) => edit(index + 2))];
    writeFileSync(journal, events.map((event) => `${JSON.stringify(event)}\n`).join(""));

    const weather = async () => {
      const answer = await agent.call("lsp_log");
      insist(answer.includes("agents 9"), answer);
    };
    const payload = { cwd: box.root, tool_name: "Edit", tool_input: { file_path: "a.ts" } };
    const input = JSON.stringify(payload);
    const figures = {
      [REBUILD]: await median(1, weather),
      weather: await median(101, weather),
      "edit hook through MCP": await median(101, () => agent.attempt("hsp_hook", { kind: "edit.after", ...payload })),
      "edit hook as a command": await median(11, () => box.hsp(["hook", "stdin", "edit.after"], { input })),
    };
    insist(eventsIn(journal).at(-1).id === count + 112, "every hook's edit is in the journal");
    return figures;
  });
}
