import pMap from "p-map";
import { isSearched } from "../code/text-matches.ts";
import { caveatOf } from "../model/caveats.ts";
import { asFailure } from "../model/errors.ts";
import { counted, groupBy, uniqueBy } from "../model/lists.ts";
import { type Chain, warmupGlobs } from "../routing/chain.ts";
import { firstAble, onWorkingCopy } from "../session/chain-requests.ts";
import { listFiles } from "../session/file-arguments.ts";
import type { ToolCall } from "../session/tool-call.ts";

const MAX_CHAINS = 8;

/** Starts the first working server of each project below a folder, opens its warm-up files, and says how each went. */
export async function warmServers(call: ToolCall, folder: string, only: string | undefined): Promise<string[]> {
  const { warmupPatterns, warmupMaxFiles: maxFiles } = call.workspace.setup.environment;
  const chains = await chainsUnder(call, folder);
  const reports = await pMap(
    chains,
    async (chain) => {
      const servers = [...chain.servers, ...(only ? chain.linters : [])].filter(({ name }) => !only || name === only);
      if (only && servers.length === 0) return [];
      const warmup = { globs: warmupGlobs(chain.route, warmupPatterns), maxFiles };
      const report = await firstAble(call, chain, servers, "initialize", async (server) => {
        const { opened, caveats } = await onWorkingCopy(call, chain, server, (spec) =>
          call.broker("lsp/warm", { spec, warmup, since: call.since }),
        );
        call.incomplete(...caveats);
        return `${server.name} is running in ${call.display(chain.project.root)}, with ${counted(opened, "file")} opened.`;
      }).catch(asFailure);
      if (typeof report !== "string") call.incomplete(caveatOf(report.error));
      return typeof report === "string" ? report : [];
    },
    { concurrency: 2 },
  );
  return reports.flat();
}

/** Starts every server of the workspace's chains, and returns the methods that at least one supports. Nothing if none started. */
export async function probeMethods(call: ToolCall, methods: string[]): Promise<Set<string> | undefined> {
  const asked = (await chainsUnder(call, call.root)).flatMap((chain) =>
    chain.servers.map((server) =>
      onWorkingCopy(call, chain, server, (spec) => call.broker("lsp/warm", { spec, methods, since: call.since })).catch(
        asFailure,
      ),
    ),
  );
  const started = (await Promise.all(asked)).filter((result) => "supported" in result);
  return started.length > 0 ? new Set(started.flatMap((result) => result.supported)) : undefined;
}

/** The chains with the most files first. */
async function chainsUnder(call: ToolCall, folder: string): Promise<Chain[]> {
  const files = (await listFiles(call, folder)).filter((file) => {
    const route = call.router.routeOf(file);
    return route && isSearched(call, route);
  });
  const groups = groupBy(await Promise.all(files.map((file) => call.chainOf(file))), (chain) => chain);
  const chains = uniqueBy(
    [...groups].sort(([, a], [, b]) => b.length - a.length).map(([chain]) => chain),
    ({ route, project }) => `${route.id} ${project.root}`,
  );
  if (chains.length > MAX_CHAINS)
    call.notes.add(`Only the ${MAX_CHAINS} largest of ${chains.length} projects were started. Give path for another.`);
  return chains.slice(0, MAX_CHAINS);
}
