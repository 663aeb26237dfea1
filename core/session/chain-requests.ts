import path from "node:path";
import pMap from "p-map";
import type { Program } from "../api/manifest.ts";
import { DIAGNOSTICS, type Outcome, type Reply } from "../lsp/replies.ts";
import { caveatOf } from "../model/caveats.ts";
import { asFailure, HspError, isKind } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { groupBy } from "../model/lists.ts";
import { isMap } from "../model/merge.ts";
import { type Answer, about, type Overlay, type Query } from "../model/query.ts";
import type { Chain } from "../routing/chain.ts";
import type { NamedServer } from "../routing/explicit.ts";
import type { Copies } from "../routing/launches.ts";
import type { ToolCall } from "./tool-call.ts";

/** None of a chain's servers is installed, or starts. One that crashes at work is a fault to report instead. */
export class NoServer extends HspError {
  constructor(message: string) {
    super(message, "unavailable");
  }
}

/** Splits items by the chain of their file, and puts the answers back in order. */
export async function byChain<I extends { file: string }, T>(
  call: ToolCall,
  items: I[],
  run: (chain: Chain, batch: I[]) => Promise<Answer<T>[]>,
): Promise<Answer<T>[]> {
  const answers = new Map<I, Answer<T> | undefined>();
  const routed = await Promise.all(
    items.map(async (item) => ({ item, chain: await call.chainOf(item.file).catch(asFailure) })),
  );
  await pMap(
    [...groupBy(routed, ({ chain }) => chain)],
    async ([chain, group]) => {
      const batch = group.map(({ item }) => item);
      const results = "state" in chain ? chain : await run(chain, batch).catch(asFailure);
      for (const [index, item] of batch.entries()) answers.set(item, Array.isArray(results) ? results[index] : results);
    },
    { concurrency: 4 },
  );
  return items.flatMap((item) => answers.get(item) ?? []);
}

/** Goes down the chain past servers that are missing, broken or lack the method. A timeout teaches nothing, so it ends the call. */
export async function firstAble<R>(
  call: ToolCall,
  chain: Chain,
  servers: NamedServer[],
  method: string,
  attempt: (server: NamedServer) => Promise<R | undefined>,
): Promise<R> {
  const lacking: string[] = [];
  const missing: string[] = [];
  const broken: string[] = [];
  let crashed = false;
  for (const server of servers) {
    const launches = chain.launchesOf(server);
    call.noteUntrusted(launches.untrusted, chain.project.root);
    if (launches.specs.length === 0) {
      missing.push(whyMissing(server, launches));
      continue;
    }
    try {
      const result = await attempt(server);
      if (result === undefined) lacking.push(server.name);
      else {
        for (const reason of broken)
          call.noteSetup(
            `${server.name} answered in place of a server that failed: ${reason.split("\n").slice(0, 2).join(" ").slice(0, 300)}`,
          );
        return result;
      }
    } catch (error) {
      if (!isKind(error, "unavailable", "crashed")) throw error;
      crashed ||= error.kind === "crashed";
      const hint =
        error.kind === "unavailable" && !(error instanceof NoServer) && server.entry.install
          ? `\nTo install a working copy: ${server.entry.install.hint}`
          : "";
      broken.push(
        `${server.name} ${error.kind === "crashed" ? "crashed, and again when retried" : "does not start"}: ${error.message}${hint}`,
      );
    }
  }
  const { language } = chain.route;
  if (lacking.length > 0 && broken.length === 0)
    throw new HspError(
      [
        `${lacking.join(" and ")} ${lacking.length > 1 ? "do" : "does"} not offer ${method} for ${language}.`,
        ...missing,
      ].join(" "),
      "unsupported",
    );
  if (servers.length === 0)
    throw new NoServer(`No server is configured for ${language}. Check HSP_ROUTER, LSP_SERVERS and the route's chain.`);
  const message = [`No server for ${language} can answer.`, ...broken, ...missing].join("\n");
  throw crashed ? new HspError(message, "unavailable") : new NoServer(message);
}

/** Nothing when the server lacks the method. */
export async function askServer<T>(
  call: ToolCall,
  chain: Chain,
  server: NamedServer,
  method: string,
  queries: Query[],
  overlay?: Overlay,
): Promise<Answer<T>[] | undefined> {
  const send = (method: string, queries: Query[]) =>
    onWorkingCopy(call, chain, server, (spec) =>
      call.broker("lsp/ask", { spec, method, queries, overlay, since: call.since, patience: call.patience }),
    );
  const reply = (await send(method, queries)) as Reply<T>;
  if (reply.state === "unsupported") return undefined;
  if (call.patience) call.patience.from = Math.max(call.patience.from, reply.readySince ?? 0);
  if (reply.outcomes.some(({ state }) => state === "pending")) call.incomplete({ kind: "unfinished" });
  const { name } = server;
  const { caveat, unloaded } = chain.launchesOf(server).entry;
  call.credit(method, name);
  call.incomplete(...reply.caveats, ...(caveat ? [caveatOf({ message: caveat })] : []));
  const gap = chain.configuration.caveats?.[name]?.[method];
  if (gap) call.incomplete({ kind: "known-gap", method, message: gap });
  // A file that the server has not loaded gets empty answers, and an empty outline too.
  const empty = queries.filter((_, index) => unloaded && isEmpty(reply.outcomes[index])).map(({ file }) => about(file));
  const outlines = empty.length > 0 ? await send("textDocument/documentSymbol", empty) : undefined;
  const absent = empty.filter((_, index) => outlines?.state === "supported" && isEmpty(outlines.outcomes[index]));
  return reply.outcomes.map((outcome, index) => {
    if (outcome.state === "pending") return asFailure(new HspError(`${name} has not answered yet`, "unfinished"));
    if (outcome.state === "refused") {
      const message = [`${name} refused ${method}: ${outcome.reason}`, ...adviceOn(chain, name, outcome.reason)].join(
        ". ",
      );
      return { state: "failed", error: new HspError(message) };
    }
    const { file } = absent.find((query) => query.file === queries[index]?.file) ?? {};
    if (!file) return { ...outcome, server: name };
    const reason = caveatOf({ message: `${call.display(file)} is in no project that ${name} loaded. ${unloaded}` });
    if (method !== DIAGNOSTICS) call.incomplete(reason);
    const value = method === DIAGNOSTICS ? ({ state: "unconfirmed", diagnostics: [], reason } as T) : outcome.value;
    return { state: "answered", server: name, value };
  });
}

/** What the route's manifest adds to one of a server's own messages. */
export function adviceOn({ route }: Chain, server: string, message: string): string[] {
  const advice = Object.entries(route.servers[server]?.advice ?? {});
  return advice.flatMap(([pattern, text]) => (RegExp(pattern).test(message) ? text : []));
}

/** Whether an answer, or the verdict in it, lists nothing. */
function isEmpty(outcome: Outcome | undefined): boolean {
  if (outcome?.state !== "answered") return false;
  const list = isMap(outcome.value) ? outcome.value.diagnostics : (outcome.value ?? []);
  return Array.isArray(list) && list.length === 0;
}

/** Tries each installed copy of the server until one starts, and remembers which. */
export async function onWorkingCopy<R>(
  call: ToolCall,
  chain: Chain,
  server: NamedServer,
  use: (spec: LaunchSpec) => Promise<R>,
): Promise<R> {
  const { specs, ...missing } = chain.launchesOf(server);
  if (specs[0] && server.entry.findsProjects) await refuseUntrustedProjects(call, chain, specs[0]);
  const { workingCopies } = call.workspace;
  const id = specs[0]?.key ?? "";
  const failures: string[] = [];
  for (const spec of new Set([...specs.filter(({ key }) => key === workingCopies.get(id)), ...specs])) {
    try {
      const result = await use(spec);
      workingCopies.set(id, spec.key);
      return result;
    } catch (error) {
      if (!isKind(error, "unavailable")) throw error;
      failures.push(error.message);
    }
  }
  throw new HspError(failures.join("\n") || whyMissing(server, missing), "unavailable");
}

/** A server that builds whatever it finds below its root must not find a repository that has no trust of its own. */
export async function refuseUntrustedProjects(call: ToolCall, { route }: Chain, { name, root }: LaunchSpec) {
  const projects = await call.once(`projects ${route.id} ${root}`, () =>
    call.broker("files/listAll", { under: root, globs: route.markers ?? Object.keys(route.files) }),
  );
  const other = projects.map((file) => call.router.setupOf(path.dirname(file))).find(({ trust }) => !trust.runsBuilds);
  if (!other) return;
  const next = "The user can run `hsp trust` there, or move it away.";
  throw new NoServer(`${name} would also build ${call.display(other.folder)}, which is not trusted. ${next}`);
}

/** Says that trust would have added a linter's or checker's findings. */
export function noteWithheld(
  call: ToolCall,
  chain: Chain,
  program: NamedServer & Omit<Copies<Program>, "copies">,
): void {
  call.noteUntrusted(program.untrusted, chain.project.root);
  if (program.heldBack) call.noteSetup(whyMissing(program, program));
}

export function whyMissing(
  { name, entry }: { name: string; entry: Program },
  { untrusted, lacks, heldBack, withheld }: Omit<Copies<Program>, "copies">,
): string {
  const allow = "The user can allow it with `hsp trust`.";
  if (heldBack)
    return `${name} can run this project's code, so its ${"checks" in entry ? "checks" : "exact answers, checks and edits"} wait until the user runs \`hsp trust\`.`;
  if (withheld) return `${name} was not started: ${withheld}`;
  if (untrusted && lacks) return `${name} needs ${lacks}, and this project's copy is not trusted. ${allow}`;
  if (untrusted) return `${name} is installed only in this project (${untrusted}), which is not trusted. ${allow}`;
  const hint = entry.install ? `To install: ${entry.install.hint}` : "Install it, or correct the command.";
  return `${name} is not installed (${lacks ?? entry.command[0]} was not found). ${hint}`;
}
