import { inSandbox, insist, inTurn, median, startNode } from "./measure.ts";

const TOOL =
  'export default { apiVersion: 1, description: "A tool.", effect: "read", input: { type: "object" }, run: (): string => "" };';

export default async function (figure) {
  await inSandbox({}, async (box) => {
    let agent;
    const hsp = async () => {
      agent = await box.connect();
      await agent.client.listTools();
    };
    const toolList = () => inTurn(11, { node: startNode, hsp }, { node: () => agent?.client.close() });
    box.write({ ".hsp/routes/python.yaml": "chain: []", "cart.py": "def total(): ...\n" }).commit();
    await box.hsp(["trust", "--yes"]);
    const trusted = await toolList();
    figure("start to tool list, with a trusted project's routes", {
      value: trusted.hsp,
      limit: 6 * trusted.node,
      rule: "6 x node -e 0",
      beside: { "node -e 0": trusted.node },
    });
    figure("`hsp routes`", {
      value: await median(9, () => box.hsp(["routes"])),
      beside: { "`hsp --version`": await median(9, () => box.hsp(["--version"])) },
    });

    box.copyCorpus("rich");
    const ask = async () => {
      const answer = await agent.call("lsp_refs", { target: "cell_len", file_path: "rich/cells.py" });
      insist(answer.startsWith("[tree-sitter") && answer.includes("refs "), answer);
    };
    const first = await median(1, ask);
    figure("references from tree-sitter (rich), warm", { value: await median(11, ask), beside: { first } });

    box.configure("tools/own.ts", TOOL);
    const withTool = await toolList();
    figure("start to tool list, with a dropped-in TypeScript tool", {
      value: withTool.hsp,
      beside: { "node -e 0": withTool.node },
    });
  });
}
