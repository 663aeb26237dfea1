import { MONOREPOS } from "../support/monorepos.ts";
import { pidsIn } from "../support/processes.ts";
import { INSTALLED } from "../support/sandbox.ts";
import { inSandbox, insist, median, residentMegabytes } from "./measure.ts";
import { generate } from "./projects.ts";
import { rawClient } from "./raw.ts";

/** How time and memory grow with the number of packages, and with the number of files that each call scans. */
export default async function (figure) {
  for (const [language, kind] of Object.entries(MONOREPOS)) {
    const sizes = [11, language === "Go" ? 15 : 41, 20, 200];
    const runs = {};
    for (const size of sizes) runs[size] = await inPackages(kind, size);
    for (const size of [sizes[1], 200])
      figure(`repeated references, used in each of ${size} ${language} packages`, {
        value: runs[size].time,
        limit: 2 * runs[11].time,
        rule: "2 x the time with 11",
        beside: { raw: runs[size].raw, "raw with 11": runs[11].raw },
      });
    figure(`server starts in those calls (${language})`, { value: runs[200].starts, unit: "", limit: 0 });
    growth(figure, `${language} packages, 20 to 200`, runs[20], runs[200]);
  }
  const [small, large] = [await inScanMode(20), await inScanMode(200)];
  figure("a call in scan mode, 20,000 files", { value: large.time, limit: 100, beside: { "2,000 files": small.time } });
  figure("another agent's call meanwhile, in a small tree", { value: large.other, limit: 50 });
  growth(figure, "files in scan mode, 2,000 to 20,000", small, large);
}

function growth(figure, label, small, large) {
  for (const [key, unit] of [
    ["time", "ms"],
    ["memory", "MB"],
  ])
    figure(`${key} with ${label}`, {
      value: large[key],
      unit,
      limit: 10 * small[key],
      rule: "10 x",
      beside: { before: small[key] },
    });
}

/** Of the client, the broker and the servers together. */
async function memoryOf({ call, pid }) {
  const { broker, servers } = pidsIn(await call("lsp_session"));
  return [pid, broker, ...servers].reduce((sum, one) => sum + residentMegabytes(one), 0);
}

function inPackages(kind, size) {
  return inSandbox(INSTALLED, async (box) => {
    box.write(kind.files(size)).git("init", "-q");
    const agent = await box.connect();
    const servers = async () => pidsIn(await agent.call("lsp_session")).servers;
    const ask = async () => {
      const answer = await agent.call("lsp_refs", { target: kind.name });
      insist(answer.includes(`refs ${size} in ${size} files`) && !answer.includes("incomplete"), answer);
    };
    await median(3, ask);
    const before = await servers();
    const time = await median(5, ask);
    const starts = (await servers()).filter((pid) => !before.includes(pid)).length;
    const memory = await memoryOf(agent);
    await box.hsp(["broker", "stop"]);
    return { time, starts, memory, raw: await rawInPackages(box, kind, size) };
  });
}

/** A server lists the uses in one package at a time, so a bare client has to ask in each too. */
async function rawInPackages(box, kind, size) {
  const users = Array.from({ length: size - 1 }, (_, id) => kind.user(id));
  const folders = ["lib", ...users.map((file) => file.split("/")[0])];
  const client = await rawClient(kind.server, box.root, { folders });
  const positions = users.map((file) => client.find(file, `lib.${kind.name}`));
  const ask = async () => {
    for (let known = new Set(), index = 0; index < users.length; index++)
      if (!known.has(`file://${box.path(users[index])}`))
        for (const { uri } of await client.references(users[index], positions[index])) known.add(uri);
  };
  await ask();
  return median(3, ask).finally(client.close);
}

function inScanMode(folders) {
  return inSandbox({ ...INSTALLED, HSP_SCAN: "on" }, async (box) => {
    generate(box, folders);
    box.write({ "../small/.git/HEAD": "", "../small/a.py": "def f(): ...\n" }).git("init", "-q");
    const [agent, other] = [await box.connect(), await box.connect({ cwd: "../small" })];
    const ask = async () =>
      insist((await agent.call("lsp_outline", { file_path: "big/tax.py" })).includes("add_tax"), "outline");
    const askOther = () => other.call("lsp_outline", { file_path: "a.py" });
    await median(5, () => ask().then(askOther));
    const [time, memory] = [await median(21, ask), await memoryOf(agent)];
    let running = Promise.resolve();
    const meanwhile = await median(11, askOther, async () => {
      await running;
      running = ask();
    });
    await running;
    return { time, memory, other: meanwhile };
  });
}
