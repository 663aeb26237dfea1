import { installServer, recipeFor } from "../../cli/setup/recipes.ts";
import { readEnvironment } from "../../config/environment.ts";
import type { Installation } from "../../config/installation.ts";
import { describeProblem } from "../../config/layers.ts";
import { Projects } from "../../config/projects.ts";
import { serveMcp } from "../../mcp/server.ts";
import { HspError } from "../../model/errors.ts";
import { counted } from "../../model/lists.ts";
import { describeBroker } from "../../runtime/broker-status.ts";
import { describeCaveat } from "../../runtime/caveat-words.ts";
import { warmServers } from "../../runtime/warm-up.ts";
import { RouteTables } from "../../session/route-tables.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { piServers } from "./servers.ts";

/** The process behind the pi extension: the MCP server, with pi's own server settings and what `/lsp` asks for. */
export function servePi(installation: Installation): Promise<void> {
  const environment = readEnvironment(process.env);
  const [projects, tables] = [new Projects(installation, environment), new RouteTables(installation, environment)];
  const serversOf = (folder: string) => {
    const { trust, layers } = projects.at(folder);
    return piServers({ folder, trusted: trust.state === "trusted" }, tables.of(layers));
  };
  const problemsOf = (call: ToolCall) => [
    ...serversOf(call.router.scopeOf(call.root).root).problems,
    ...call.table.problems.map(describeProblem),
  ];
  return serveMcp(installation, {
    manifests: ({ folder }) => serversOf(folder),
    unlisted: {
      hsp_status: async (call) =>
        [...problemsOf(call), ...(await describeBroker(call.workspace.setup.broker))].join("\n"),
      hsp_summary: (call) => summary(call, problemsOf(call).length),
      hsp_install: (call, { id }, onOutput) => installServer(call, String(id), { onOutput }),
      hsp_warmup: (call, { id }) => warmup(call, String(id)),
    },
  });
}

async function summary(call: ToolCall, problems: number): Promise<string> {
  const running = await call.workspace.setup.broker.isRunning();
  const servers = running ? (await call.broker("pool/status", {})).servers : [];
  const states = servers.map(({ name, state }) => `${name} ${state}`).join(", ");
  const advice = problems > 0 ? `; ${counted(problems, "problem")} in /lsp status` : "";
  return `HSP: ${counted(servers.length, "server")}${states && ` (${states})`}${advice}`;
}

/** `id` names a server, or a route, which stands for the first of its servers that is installed. */
async function warmup(call: ToolCall, id: string): Promise<string> {
  const { name, route } = recipeFor(call, id);
  for (const server of name === id ? [name] : route.chain) {
    const started = await warmServers(call, call.root, server);
    if (started.length > 0) return started.join("\n");
  }
  throw new HspError(
    call.caveats.map(describeCaveat).join("\n") || `${call.root} has no files for ${id}, so nothing was started.`,
  );
}
