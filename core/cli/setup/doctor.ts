import path from "node:path";
import type { Route } from "../../api/route.ts";
import { describeProblem, type Layer } from "../../config/layers.ts";
import { hasContent } from "../../config/projects.ts";
import { whyUntrusted } from "../../config/trust.ts";
import { messageOf, type Problem } from "../../model/errors.ts";
import { counted, groupBy, someOf, uniqueBy } from "../../model/lists.ts";
import { relativeTo } from "../../model/paths.ts";
import { readSource } from "../../os/disk.ts";
import { Stamps } from "../../os/stamps.ts";
import type { Registry } from "../../registry/registry.ts";
import { listFiles } from "../../session/file-arguments.ts";
import { grammarFor } from "../../session/syntax-trees.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { print, showProgress } from "../terminal.ts";
import { visible } from "./consent.ts";
import { type Health, healthOf } from "./health.ts";
import { aligned } from "./routes.ts";

const ROUTING_VARIABLE = /^(LSP_\w+|HSP_ROUTER?)$/;

type Report = Awaited<ReturnType<typeof examine>>;

/** Checks the config, and the servers of this project's languages. It fails only for a broken config. */
export async function doctor(call: ToolCall, registry: Registry, asJson: boolean): Promise<number> {
  const report = await examine(call, registry);
  print(process.stdout, asJson ? JSON.stringify(report, null, 2) : describe(call, report).map(visible).join("\n"));
  return report.problems.length > 0 ? 1 : 0;
}

async function examine(call: ToolCall, registry: Registry) {
  const { installation, environment, projects } = call.workspace.setup;
  const project = call.router.setupOf(call.root);
  const layers = project.offered ?? project.layers;
  const table = call.workspace.tables.of(layers);
  const files = await listFiles(call, call.root);
  const languages = await examineLanguages(call, files);
  await Promise.all(call.table.routes.map((route) => route.module()));
  const routes = [...table.routes, ...table.disabled];
  const setUp = (await import("../../hosts/init/stale.ts")).examineHosts(call.workspace, project.folder);
  const problems = [
    ...environment.problems.map((message): Problem => ({ file: "environment", message })),
    ...project.problems,
    ...project.offeredProblems,
    ...table.problems,
    ...call.table.problems,
    ...registry.problems,
    ...layers
      .flatMap((layer) => (layer.kind === "built-in" ? [] : layer.routeModules))
      .filter(({ name }) => !layers.some((layer) => layer.manifests.some((manifest) => manifest.name === name)))
      .map(({ name, file }) => ({ file, message: `has no manifest; add ${name}.yaml, or start its name with _` })),
    ...(await brokenQueries(call, project.layers, call.table.routes)),
    ...strays(project.folder, environment.folders.config, files),
    ...setUp.problems,
  ];
  const buildsAllowedBy = project.trust.runsBuilds ? projects.grants.buildsAllowedBy(project.folder) : undefined;
  return {
    version: installation.version,
    project: project.folder,
    trust: { state: project.trust.state, changes: project.trust.changes, buildsAllowedBy },
    problems: uniqueBy(problems, describeProblem),
    layers: layers.filter(hasContent).map((layer) => ({
      name: layer.name,
      active: project.layers.includes(layer),
      routes: routes.flatMap(({ id, origins }) =>
        origins.filter((origin) => origin.layer === layer.name).map(({ file, keys }) => ({ id, file, keys })),
      ),
      tools: layer.tools,
      // HSP's own folder also holds a host's plugin, which is no hook.
      hooks: layer.hooks.filter(({ name }) => layer.kind !== "built-in" || registry.hooks.has(name)),
    })),
    environment: Object.fromEntries(
      Object.entries(environment.variables).filter(([name, value]) => value && ROUTING_VARIABLE.test(name)),
    ),
    hosts: setUp.hosts,
    languages,
  };
}

/** Each route in use, the commonest first, as its largest project runs it. */
async function examineLanguages(call: ToolCall, files: string[]) {
  const progress = showProgress(process.stderr);
  const largestFirst = <K>(groups: Map<K, unknown[]>) =>
    [...groups].sort(([, a], [, b]) => b.length - a.length).map(([key]) => key);
  const byRoute = groupBy(files, (file) => call.router.routeOf(file)?.id);
  const languages: {
    route: string;
    language: string;
    files: number;
    root: string;
    environment?: string;
    syntactic: boolean;
    programs: Health[];
  }[] = [];
  for (const id of largestFirst(byRoute)) {
    const own = id === undefined ? [] : (byRoute.get(id) ?? []);
    const [chain] = largestFirst(groupBy(await Promise.all(own.map((file) => call.chainOf(file))), (one) => one));
    if (!chain) continue;
    const { route, project, configuration } = chain;
    progress.update(`Starting the servers for ${route.language}`);
    const programs = await healthOf(call, chain);
    languages.push({
      route: route.id,
      language: route.language,
      files: own.length,
      root: project.root,
      environment: configuration.environment,
      syntactic:
        route.grammar !== undefined && !programs.some(({ role, state }) => role === "server" && state === "starts"),
      programs,
    });
  }
  progress.clear();
  return languages;
}

/** Dropped-in queries that compile with none of their route's grammars. A folder that is no route's is only inherited. */
async function brokenQueries(call: ToolCall, layers: Layer[], routes: Route[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { name, file } of layers.flatMap(({ kind, queries }) => (kind === "built-in" ? [] : queries))) {
    const route = routes.find(({ id }) => id === name);
    if (!route) continue;
    const { grammar, files } = route;
    if (!grammar) {
      problems.push({
        file,
        message: `is not read, since the ${name} route names no grammar; add one to its manifest`,
      });
      continue;
    }
    const compile = async (language: string) =>
      call.workspace.syntax.compile(readSource(file).text, grammarFor(grammar, language));
    await Promise.any(Object.values(files).map(compile)).catch(({ errors }: AggregateError) =>
      problems.push({ file, message: `does not compile: ${messageOf(errors[0])}` }),
    );
  }
  return problems;
}

/** Files that look like HSP's config, and that it does not read. */
function strays(project: string, user: string, files: string[]): Problem[] {
  const stamps = new Stamps();
  const own = path.join(project, ".hsp");
  const named = (folder: string, pattern: RegExp) =>
    stamps.list(folder).filter((file) => pattern.test(path.basename(file)));
  const scripts = [
    ...named(project, /^(hsp\.config|\.hsprc)\.[cm]?[jt]s$/),
    ...[own, user].flatMap((folder) => named(folder, /^config\.[cm]?[jt]s$/)),
  ];
  const misplaced = [own, user].flatMap((folder) => named(folder, /^(route|tool|hook|(?!config\.).*\.ya?ml)$/));
  const nested = files.flatMap(
    (file) => /^.+\/\.hsp(?=\/(routes|tools|hooks|config)|rc)(rc[^/]*$)?/.exec(relativeTo(project, file))?.[0] ?? [],
  );
  return [
    ...scripts.map((file) => ({
      file,
      message: "is not read: a config is data, never a script; write it as YAML or JSON",
    })),
    ...misplaced.map((file) => ({
      file,
      message: "is not read; manifests go in routes/, tools in tools/, and hooks in hooks/",
    })),
    ...[...new Set(nested)].map((name) => ({
      file: path.join(project, name),
      message: `is not read; move it to ${project}`,
    })),
  ];
}

function describe(
  call: ToolCall,
  { version, project, trust, problems, layers, environment, hosts, languages }: Report,
): string[] {
  const shown = (file: string) => (path.isAbsolute(file) ? call.display(file) : file);
  const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
  const why = whyUntrusted(call.router.setupOf(call.root).trust);
  const layerLines = layers.flatMap(({ name, active, routes, tools, hooks }) =>
    name === "built-in"
      ? `built-in: ${counted(routes.length, "route")}, ${counted(tools.length, "tool")}, ${counted(hooks.length, "hook")}`
      : [
          active ? name : `${name} (not used until \`hsp trust\`)`,
          ...routes.map(
            ({ id, file, keys }) =>
              `  route ${id}: ${keys.length > 0 ? `sets ${someOf(keys, 12)}` : "added"} (${shown(file)})`,
          ),
          ...tools.map((tool) => `  tool ${tool.name} (${shown(tool.file)})`),
          ...hooks.map((hook) => `  hook ${hook.name} (${shown(hook.file)})`),
        ],
  );
  const variables = Object.entries(environment).map(([name, value]) => `  ${name}=${value}`);
  return [
    `hsp ${version} in ${project}: ${trust.state === "trusted" ? "trusted" : why}`,
    ...(trust.buildsAllowedBy ? [`Builds may run, since ${trust.buildsAllowedBy} is trusted.`] : []),
    "",
    problems.length > 0 ? `${counted(problems.length, "problem")}` : "No problems in the config.",
    ...indented(problems.map((problem) => describeProblem({ ...problem, file: shown(problem.file) }))),
    "",
    "Layers, later ones winning",
    ...indented([...layerLines, ...(variables.length > 0 ? ["environment", ...variables] : [])]),
    ...(hosts.length > 0
      ? ["", "Hosts", ...indented(aligned(hosts.map(({ host, file }) => [host, shown(file)])))]
      : []),
    ...(languages.length === 0 ? ["", `No file in ${call.root} has a route. \`hsp routes\` lists them.`] : []),
    ...languages.flatMap(({ language, files, environment: using, syntactic, programs }) => [
      "",
      `${language}: ${counted(files, "file")}${using ? `, ${using}` : ""}`,
      ...indented(programLines(programs)),
      ...(syntactic ? ["  Until a server starts, answers are syntactic, from tree-sitter."] : []),
    ]),
  ];
}

function programLines(programs: Health[]): string[] {
  const heads = aligned(
    programs.map(({ name, role, version, state, program }) => [
      [name, version, role !== "server" && `(${role})`].filter(Boolean).join(" "),
      state,
      program ?? "",
    ]),
  );
  return programs.flatMap(({ detail }, index) => [
    heads[index] ?? "",
    ...(detail?.split("\n") ?? []).map((line) => `  ${line}`),
  ]);
}
