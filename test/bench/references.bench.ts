import { appendFileSync } from "node:fs";
import { pidsIn } from "../support/processes.ts";
import { INSTALLED } from "../support/sandbox.ts";
import { inSandbox, insist, median, middle, residentMegabytes, ripgrepPass, timed } from "./measure.ts";
import { measurePeer } from "./peer.ts";
import { PROJECTS } from "./projects.ts";
import { rawClient } from "./raw.ts";

const nameOf = (declaration) => declaration.split(" ").at(-1);

export default async function (figure) {
  const only = process.env.BENCH_PROJECTS?.split(",");
  for (const [title, project] of Object.entries(PROJECTS).filter(([name]) => !only || only.includes(name))) {
    await inSandbox(INSTALLED, async (box) => {
      project.fill(box);
      box.git("init", "-q");
      const label = `${title}, ${project.server}`;
      const raw = await measure(box, project, () => startRaw(box, project));
      const hsp = await measure(box, project, () => startHsp(box));
      insist(
        raw.counts.every((count, index) => hsp.counts[index] >= count),
        `${hsp.counts} against ${raw.counts}`,
      );
      const start = await startOfClientAndBroker(box);
      const ripgrep = await ripgrepPass(box.root, nameOf(project.declaration));
      const row = (name, key, limit, rule, more) =>
        figure(`${name} (${label})`, { value: hsp[key], limit, rule, beside: { raw: raw[key], ...more } });
      const [documented, ours] =
        process.env.BENCH_PEER === "off"
          ? [{}, {}]
          : [await measurePeer(box, project, "documented"), await measurePeer(box, project, "ours")];
      const peers = (key) => ({ "cclsp as documented": documented[key], "cclsp on this server": ours[key] });
      row("cold start to first references", "cold", 1.5 * raw.cold + start, "1.5 x raw + start", {
        "start of client and broker": start,
        ...peers("cold"),
      });
      if (typeof documented.cold === "number")
        figure(`the same, against cclsp (${label})`, {
          value: hsp.cold,
          limit: documented.cold / 3,
          rule: "a third of cclsp as documented",
        });
      row("warm references, repeated", "warm", 1.25 * raw.warm + 10, "1.25 x raw + 10", peers("warm"));
      row("warm references, a new name", "fresh", 1.25 * raw.fresh + ripgrep, "1.25 x raw + ripgrep", { ripgrep });
      row("references right after an edit", "edited", 1.25 * raw.edited + ripgrep, "1.25 x raw + ripgrep", { ripgrep });
      figure(`memory of a client (${label})`, {
        value: hsp.memory.client,
        unit: "MB",
        limit: 80,
        beside: { "not shared": hsp.memory.own },
      });
      figure(`memory of the broker (${label})`, { value: hsp.memory.broker, unit: "MB", limit: 100 });
    });
  }
}

async function startRaw(box, { server, file }) {
  const client = await rawClient(server, box.root);
  return {
    count: async (where, words) => (await client.references(where, client.find(where, words))).length,
    edited: () => client.send(file),
    close: client.close,
  };
}

async function startHsp(box) {
  const { call, client, pid } = await box.connect();
  return {
    async count(where, words) {
      const answer = await call("lsp_refs", { symbol: nameOf(words), file_path: where });
      insist(!answer.includes("incomplete:"), answer);
      return Number(/refs (\d+)/.exec(answer)[1]);
    },
    memory: async () => ({
      client: residentMegabytes(pid),
      own: residentMegabytes(pid, "RssAnon"),
      broker: residentMegabytes(pidsIn(await call("lsp_session")).broker),
    }),
    close: () => client.close().then(() => box.hsp(["broker", "stop"])),
  };
}

async function measure(box, { file, declaration, references, others }, start) {
  let client;
  const ask = async () => {
    const count = await client.count(file, declaration);
    insist(count === references, `${count} references, not ${references}`);
  };
  const first = async () => {
    client = await start();
    await ask();
  };
  const cold = await median(3, first, () => client?.close());
  for (let round = 0; round < 10; round++) await ask();
  const warm = await median(31, ask);
  const [counts, times] = [[], []];
  for (const [where, words] of others)
    times.push(await timed(async () => counts.push(await client.count(where, words))));
  const afterEdit = async () => {
    await client.edited?.();
    await ask();
  };
  const edited = await median(11, afterEdit, () => appendFileSync(box.path(file), "\n"));
  const memory = await client.memory?.();
  await client.close();
  return { cold, warm, fresh: middle(times), edited, counts, memory };
}

/** A first call that needs the broker and no server. */
function startOfClientAndBroker(box) {
  box.write({ "../empty/.git/HEAD": "" });
  const first = async () => (await box.connect({ cwd: "../empty" })).fail("lsp_refs", { target: "nothing" });
  return median(3, first, () => box.hsp(["broker", "stop"]));
}
