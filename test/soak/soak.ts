import { existsSync } from "node:fs";
import fc from "fast-check";
import { descendants, isRunning, pidsIn, untilGone } from "../support/processes.ts";
import { rows } from "../support/sandbox.ts";
import { Model } from "./model.ts";

const AGENTS = 8;
const WEIGHTS = {
  refs: 24,
  shared: 12,
  diagnostics: 16,
  grep: 8,
  callers: 6,
  edit: 22,
  remove: 4,
  rename: 3,
  cancel: 4,
  disturb: 1,
};

/**
 * Eight agents work in one repository until they have made `calls` calls. Each edits and renames only in a folder of
 * its own, and all use one shared function. Every answer is held against the model. Returns counts, and what went wrong.
 */
export async function soak(box, { calls, seed, disturbances, onRound }) {
  const model = new Model(box, AGENTS);
  const agents = await Promise.all(
    Array.from({ length: AGENTS }, (_, owner) => box.connect({ env: { HSP_AGENT_ID: `a${owner}` } })),
  );
  const run = new Run(box, model, agents);
  const step = fc.record({
    action: fc.constantFrom(
      ...Object.entries(WEIGHTS).flatMap(([action, weight]) =>
        Array(action === "disturb" ? disturbances : weight).fill(action),
      ),
    ),
    language: fc.constantFrom("ts", "py"),
    slot: fc.nat(3),
    padding: fc.nat(3),
    uses: fc.nat(2),
    broken: fc.boolean(),
  });
  for (let round = 0; run.counts.calls < calls; round++) {
    const steps = (owner) => fc.sample(step, { seed: seed + round * AGENTS + owner, numRuns: 20, unbiased: true });
    await Promise.all(
      agents.map(async (_, owner) => {
        for (const next of steps(owner)) await run[next.action](owner, next);
      }),
    );
    run.switchBranch(round);
    await onRound?.({ calls: run.counts.calls, client: agents[0].pid, broker: (await run.pids()).broker });
  }
  run.compareDisk([...model.history.keys()]);
  await run.pids();
  await Promise.all(agents.map(({ client }) => client.close()));
  await box.hsp(["broker", "stop"]);
  await untilGone([...run.processes]).catch((error) => run.faults.push(error.message));
  return { counts: run.counts, faults: run.faults };
}

class Run {
  counts = {
    calls: 0,
    checked: 0,
    incomplete: 0,
    failed: 0,
    cancelled: 0,
    confirms: 0,
    serversKilled: 0,
    brokersKilled: 0,
    switches: 0,
  };
  faults = [];
  processes = new Set();
  commits = [];

  constructor(box, model, agents) {
    Object.assign(this, { box, model, agents });
  }

  refs(owner, { language }) {
    const name = this.model.name(owner, language);
    return this.check(owner, "lsp_refs", { target: name }, (text, from) =>
      this.model.mismatch(rows(text), from, (line) => line.includes(name)),
    );
  }

  shared(owner, { language }) {
    const name = `shared_${language}`;
    return this.check(owner, "lsp_refs", { target: name, max_refs: 500 }, (text, from) =>
      this.model.mismatch(rows(text), from, (line) => line.includes(name)),
    );
  }

  diagnostics(owner, { language }) {
    const files = this.model.files(owner, language);
    const args = { file_path: files.join(","), severity: "error" };
    return this.check(owner, "lsp_diagnostics", args, (text, from) =>
      this.model.mismatch(rows(text), from, (line) => line.includes('"80"'), files),
    );
  }

  grep(owner, { language }) {
    const name = this.model.name(owner, language);
    const uses = this.model
      .files(owner, language)
      .flatMap((file) => this.model.text(file).split("\n"))
      .filter((line) => /^[^#/]/.test(line) && line.includes(name));
    const wanted = `refs ${uses.length}`;
    return this.check(owner, "lsp_grep", { query: name }, (text) =>
      String(text.match(/refs \d+/g)) === wanted ? undefined : `not one group of ${wanted}`,
    );
  }

  callers(owner, { language }) {
    const count = this.model.files(owner, language).length - 1;
    const wanted = count > 0 ? `\ncallers ${count}\n` : "\nNo callers for";
    return this.check(owner, "lsp_calls", { target: this.model.name(owner, language), direction: "in" }, (text) =>
      text.includes(wanted) ? undefined : `not ${wanted}`,
    );
  }

  edit(owner, { language, slot, ...shape }) {
    this.model.writeCaller(owner, language, slot, shape);
  }

  remove(owner, { language, slot }) {
    this.model.write(`a${owner}/c${slot}.${language}`, null);
  }

  async rename(owner, { language }) {
    const { model } = this;
    const new_name = `own_${language}_${owner}_${model.clock}`;
    const expected = model.renamed(owner, language, new_name);
    const preview = await this.attempt(owner, "lsp_rename", { target: model.name(owner, language), new_name });
    const [, stage] = /lsp_confirm\W+stage\W+([\w-]+)/.exec(preview.text) ?? [];
    if (preview.isError) return;
    if (!stage) return this.faults.push(`no lsp_confirm call in:\n${preview.text}`);
    const from = model.clock;
    const { isError } = await this.attempt(owner, "lsp_confirm", { stage });
    if (!isError) {
      this.counts.confirms++;
      for (const [file, text] of expected) model.record(file, text, from);
    }
    // Whole or not at all, and as the answer said.
    this.compareDisk([...expected.keys()]);
  }

  async cancel(owner, { language, padding }) {
    this.counts.calls++;
    const signal = AbortSignal.timeout(padding * 3);
    await this.agents[owner]
      .attempt("lsp_refs", { target: `shared_${language}` }, { signal })
      .catch(() => this.counts.cancelled++);
  }

  async disturb(_, { slot }) {
    const { broker, servers } = await this.pids();
    const victim = slot === 0 ? broker : servers[slot % servers.length];
    if (!victim || !isRunning(victim)) return;
    process.kill(victim, "SIGKILL");
    this.counts[slot === 0 ? "brokersKilled" : "serversKilled"]++;
  }

  switchBranch(round) {
    const { box, model } = this;
    const texts = new Map([...model.history.keys()].map((file) => [file, model.text(file)]));
    this.commits.push({ hash: box.commit().git("rev-parse", "HEAD").trim(), texts });
    if (round % 2 === 0) return;
    const earlier = this.commits[(round * 7) % (this.commits.length - 1)];
    box.git("checkout", "-q", earlier.hash);
    for (const file of texts.keys()) model.record(file, earlier.texts.get(file) ?? null);
    this.counts.switches++;
  }

  async pids() {
    const pids = pidsIn((await this.agents[0].attempt("lsp_session")).text);
    if (pids.broker) for (const pid of [pids.broker, ...descendants(pids.broker)]) this.processes.add(pid);
    return pids;
  }

  compareDisk(files) {
    for (const file of files) {
      const text = existsSync(this.box.path(file)) ? this.box.read(file) : null;
      if (text !== this.model.text(file))
        this.faults.push(`${file} is damaged:\n${text}\ninstead of:\n${this.model.text(file)}`);
    }
  }

  /** A call that hangs rejects at the client's deadline, and so ends the run. */
  async attempt(owner, tool, args) {
    this.counts.calls++;
    const answer = await this.agents[owner].attempt(tool, args);
    if (answer.isError) this.counts.failed++;
    if (answer.isError && !/broker stopped|broker did not start|SIGKILL|incomplete|changed/.test(answer.text))
      this.faults.push(`${tool} ${JSON.stringify(args)} failed: ${answer.text}`);
    return answer;
  }

  async check(owner, tool, args, mismatch) {
    const from = this.model.clock;
    const { text, isError } = await this.attempt(owner, tool, args);
    if (isError) return;
    if (/^(incomplete:|unresolved )/m.test(text)) return this.counts.incomplete++;
    this.counts.checked++;
    const fault = mismatch(text, from);
    if (fault) this.faults.push(`${tool} ${JSON.stringify(args)}: ${fault}\n${text}`);
  }
}
