import { appendFileSync } from "node:fs";
import { pidsIn } from "../support/processes.ts";
import { INSTALLED } from "../support/sandbox.ts";
import { inSandbox, insist, inTurn, residentMegabytes, ripgrepPass } from "./measure.ts";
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
      const { cold, warm, fresh, edited, memory } = await measure(box, project);
      const row = (name, { hsp, raw }, limit, rule, more) =>
        figure(`${name} (${label})`, { value: hsp, limit, rule, beside: { raw, ...more } });
      const [documented, ours] =
        process.env.BENCH_PEER === "off"
          ? [{}, {}]
          : [await measurePeer(box, project, "documented"), await measurePeer(box, project, "ours")];
      const peers = (key) => ({ "cclsp as documented": documented[key], "cclsp on this server": ours[key] });
      row("cold start to first references", cold, 1.5 * cold.raw + cold.start, "1.5 x raw + start", {
        "start of client and broker": cold.start,
        ...peers("cold"),
      });
      if (typeof documented.cold === "number")
        figure(`the same, against cclsp (${label})`, {
          value: cold.hsp,
          limit: documented.cold / 3,
          rule: "a third of cclsp as documented",
        });
      row("warm references, repeated", warm, 1.25 * warm.raw + 20, "1.25 x raw + 20", peers("warm"));
      for (const [name, times] of [
        ["warm references, a new name", fresh],
        ["references right after an edit", edited],
      ])
        row(name, times, 1.25 * times.raw + fresh.ripgrep + 40, "1.25 x raw + ripgrep + 40", {
          ripgrep: fresh.ripgrep,
        });
      figure(`memory of a client (${label})`, {
        value: memory.client,
        unit: "MB",
        limit: 130,
        beside: { "not shared": memory.own },
      });
      figure(`memory of the broker (${label})`, { value: memory.broker, unit: "MB", limit: 100 });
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

async function measure(box, project) {
  const { file, declaration, references, others } = project;
  const starts = { raw: () => startRaw(box, project), hsp: () => startHsp(box) };
  const clients = {};
  const both = (task) => ({ raw: (round) => task("raw", round), hsp: (round) => task("hsp", round) });
  const ask = async (side) => {
    const count = await clients[side].count(file, declaration);
    insist(count === references, `${count} references from ${side}, not ${references}`);
  };
  const first = async (side) => {
    clients[side] = await starts[side]();
    await ask(side);
  };
  const bare = bareStart(box);
  const cold = await inTurn(
    5,
    { start: bare.run, ...both(first) },
    { start: bare.stop, ...both((side) => clients[side]?.close()) },
  );
  await bare.stop();

  await inTurn(10, both(ask));
  const warm = await inTurn(41, both(ask));

  const counts = { raw: [], hsp: [] };
  const fresh = await inTurn(others.length, {
    ...both(async (side, round) => counts[side].push(await clients[side].count(...others[round]))),
    ripgrep: (round) => ripgrepPass(box.root, nameOf(others[round][1])),
  });
  insist(
    counts.raw.every((count, index) => counts.hsp[index] >= count),
    `${counts.hsp} against ${counts.raw}`,
  );

  const afterEdit = async (side) => {
    await clients[side].edited?.();
    await ask(side);
  };
  const edited = await inTurn(
    15,
    both(afterEdit),
    both(() => appendFileSync(box.path(file), "\n")),
  );
  const memory = await clients.hsp.memory();
  await Promise.all(Object.values(clients).map((client) => client.close()));
  return { cold, warm, fresh, edited, memory };
}

/** A first call that needs a broker, here one of its own, and no server. */
function bareStart(box) {
  box.write({ "../empty/.git/HEAD": "" });
  const env = { HSP_BROKER_SOCKET: box.path("../bare.sock") };
  let agent;
  return {
    async run() {
      agent = await box.connect({ cwd: "../empty", env });
      await agent.fail("lsp_refs", { target: "nothing" });
    },
    stop: () => agent?.client.close().then(() => box.hsp(["broker", "stop"], { env })),
  };
}
