import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { ServerEntry } from "../../api/manifest.ts";
import type { Route } from "../../api/route.ts";
import { describeProblem, hostLayer, type Layer } from "../../config/layers.ts";
import { HspError } from "../../model/errors.ts";
import { counted } from "../../model/lists.ts";
import { nearest } from "../../model/nearest.ts";
import { isInside } from "../../model/paths.ts";
import { realPath } from "../../os/disk.ts";
import { splitPath } from "../../os/platform.ts";
import { whyMissing } from "../../session/chain-requests.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import type { Setup } from "../../session/workspace.ts";
import { print, showProgress } from "../terminal.ts";
import { identify } from "./health.ts";
import { inspect } from "./inspection.ts";
import { copiesOf } from "./recipes.ts";
import { aligned } from "./routes.ts";
import { SampleRun, type SampleStep } from "./sample-run.ts";

export interface Verification {
  route: string;
  server: string;
  state: "passed" | "failed" | "not installed" | "no sample";
  version?: string;
  detail?: string;
  steps: SampleStep[];
}

/** Runs each route's sample project through each of its installed servers, and prints what works. */
export async function verify(call: ToolCall, wanted: string[], asJson: boolean): Promise<number> {
  const routes =
    wanted.length > 0
      ? wanted.map((id) => routeNamed(call, id))
      : call.table.routes.toSorted((a, b) => a.id.localeCompare(b.id));
  const progress = showProgress(process.stderr);
  const results: Verification[] = [];
  for (const route of routes) {
    for (const [name, entry] of Object.entries(route.servers)) {
      if (entry.disabled || route.linters?.includes(name)) continue;
      progress.update(`Verifying ${route.id} with ${name}`);
      const result = await verifyServer(call, route, name, entry);
      progress.clear();
      results.push(result);
      if (!asJson && (wanted.length > 0 || result.state !== "not installed"))
        print(process.stdout, describe(result).join("\n"));
    }
  }
  const passed = routes.filter(({ id }) => results.some(({ route, state }) => route === id && state === "passed"));
  const failed = results.filter(({ state }) => state === "failed");
  const summary = `${passed.length} of ${counted(routes.length, "route")} verified; ${counted(failed.length, "server")} failed.`;
  print(process.stdout, asJson ? JSON.stringify(results, null, 2) : summary);
  return failed.length > 0 || (wanted.length > 0 && passed.length < routes.length) ? 1 : 0;
}

function routeNamed(call: ToolCall, id: string): Route {
  const { routes, problems } = call.table;
  const { offered = [], layers } = call.router.setupOf(call.root);
  const fileIn = (all: Layer[]) => all.flatMap((layer) => layer.manifests).findLast(({ name }) => name === id)?.file;
  if (offered.length > 0 && fileIn(offered) !== fileIn(layers))
    throw new HspError(`${fileIn(offered)} is not trusted, and verifying would run it. Run \`hsp trust\` first.`);
  const faults = problems.filter(({ file }) => file === fileIn(layers));
  if (faults.length > 0) throw new HspError(faults.map(describeProblem).join("\n"));
  const route = routes.find((one) => one.id === id);
  if (route) return route;
  const [near] = nearest(
    id,
    routes.map((one) => one.id),
  );
  throw new HspError(
    `There is no route ${id}. ${near ? `Did you mean ${near}? ` : ""}\`hsp routes\` lists them.`,
    "usage",
  );
}

async function verifyServer(call: ToolCall, route: Route, server: string, entry: ServerEntry): Promise<Verification> {
  const base = { route: route.id, server, steps: [] };
  const { copies, ...missing } = copiesOf(call, route, entry);
  const [copy] = copies;
  if (!copy) return { ...base, state: "not installed", detail: whyMissing({ name: server, entry }, missing) };
  if (!route.sample) return { ...base, state: "no sample", detail: "Add `sample` to the route's manifest." };
  const { sample } = route;
  const folder = realPath(mkdtempSync(path.join(tmpdir(), "hsp-verify-")));
  let cache: string | undefined;
  try {
    const setup = setupFor(call, route, server, copy.entry.command[0] ?? "");
    const steps = await inspect(setup, folder, (newCall) => {
      cache = newCall().router.siteOf(path.join(folder, "file"), route).project.cache;
      return new SampleRun(folder, route, sample, newCall).run();
    });
    const working =
      copies.length === 1 ? copy : (copies.find((one) => steps[0]?.detail === one.entry.command[0]) ?? copy);
    const { version } = await identify(call, entry, working.entry.command, working.env);
    return { ...base, version, steps, state: steps.some(({ state }) => state === "fails") ? "failed" : "passed" };
  } finally {
    for (const scratch of [folder, cache ?? folder]) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The user's layers in the sample's folder, with this one server and nothing to stand in for it. */
function setupFor(call: ToolCall, route: Route, server: string, program: string): Setup {
  const { setup } = call.workspace;
  const project = call.router.setupOf(call.root);
  const { command = [], bundled } = route.servers[server] ?? {};
  const data = {
    priority: Number.MAX_SAFE_INTEGER,
    chain: [server],
    linters: null,
    prefer: null,
    checkers: null,
    // The sample's folder has none of the project's own programs.
    servers:
      !bundled && isInside(project.folder, program) ? { [server]: { command: [program, ...command.slice(1)] } } : {},
  };
  const manifests = [{ name: route.id, file: route.origins[0]?.file ?? "", data }];
  const layers: Layer[] = [...project.layers, hostLayer("verify", manifests)];
  const trust = { state: "trusted" as const, runsBuilds: true, files: {}, changes: [], allows: () => true };
  const inSample = { ...project, layers, trust, offered: undefined };
  const { variables } = setup.environment;
  const PATH =
    project.trust.state === "trusted"
      ? variables.PATH
      : splitPath(variables, project.folder).outside.join(path.delimiter);
  return {
    ...setup,
    projects: { grants: setup.projects.grants, at: () => inSample },
    environment: {
      ...setup.environment,
      variables: { ...variables, PATH },
      servers: [],
      prefer: {},
      replace: {},
      router: true,
      route: undefined,
      warmupPatterns: [],
    },
  };
}

function describe({ route, server, version, state, detail, steps }: Verification): string[] {
  const lines = aligned(steps.map((step) => [step.name, step.state, step.detail.replace(/\s*\n\s*/g, " ")]));
  return [
    `${route}: ${[server, version].filter(Boolean).join(" ")}: ${state}`,
    ...[...(detail ? [detail] : []), ...lines].map((line) => `  ${line}`),
  ];
}
