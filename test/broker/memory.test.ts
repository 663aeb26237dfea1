import { expect, test } from "vitest";
import { toySandbox } from "../support/toy.ts";

const projects = (names) => Object.fromEntries(names.map((name) => [`${name}/root.toy`, "def total\n"]));
const live = async (agent) =>
  [...(await agent.call("lsp_session")).matchAll(/ready — \S+\/(\w+)/g)].map(([, name]) => name);

test("servers give way by memory, but none that the running call has used", async () => {
  const options = { files: projects(["a", "b", "c", "d"]), route: { markers: ["root.toy"] } };
  const box = toySandbox(() => ({ toy: {} }), { ...options, env: { HSP_BROKER_MEMORY_MB: "1" } });
  const agent = await box.connect();
  await agent.call("lsp_diagnostics", { file_path: "a,b,c" });
  expect((await live(agent)).sort()).toEqual(["a", "b", "c"]);
  await agent.call("lsp_diagnostics", { file_path: "a,b,c" });
  expect(box.logged("start")).toHaveLength(3);
  await agent.call("lsp_diagnostics", { file_path: "d" });
  expect(await live(agent)).toEqual(["d"]);
});

test("the checkout whose servers take the most gives way first, so that others stay warm", async () => {
  const files = { ...projects(["a", "b", "c", "d", "../other"]), "../other/.git/HEAD": "" };
  const box = toySandbox(() => ({ toy: {} }), { files, route: { markers: ["root.toy"] } });
  const use = async (agent, folders) => {
    for (const file_path of folders) await agent.call("lsp_diagnostics", { file_path });
  };
  const probe = await box.connect();
  await use(probe, ["a"]);
  const each = Number(/ready .* (\d+) MB/.exec(await probe.call("lsp_session"))[1]);
  await probe.client.close();
  await box.hsp(["broker", "stop"]);
  const agent = await box.connect({ env: { HSP_BROKER_MEMORY_MB: String(each * 3.5) } });
  await use(agent, ["../other", "a", "b", "c", "d"]);
  expect(await live(agent)).toEqual(["other", "b", "c", "d"]);
});
