import { readFileSync } from "node:fs";
import path from "node:path";
import type { Program } from "../../api/manifest.ts";
import { asFailure } from "../../model/errors.ts";
import type { LaunchSpec } from "../../model/launch.ts";
import { upwards } from "../../model/paths.ts";
import { runCommand } from "../../os/commands.ts";
import { realPath, statOf } from "../../os/disk.ts";
import type { Chain } from "../../routing/chain.ts";
import type { NamedServer } from "../../routing/explicit.ts";
import { refuseUntrustedProjects, whyMissing } from "../../session/chain-requests.ts";
import type { ToolCall } from "../../session/tool-call.ts";

export interface Health {
  name: string;
  role: "server" | "linter" | "checker";
  /** A checker is only `found`: running one takes a whole check. */
  state: "starts" | "found" | "does not start" | "not trusted" | "withheld" | "missing";
  program?: string;
  version?: string;
  /** What is wrong, and the fix. */
  detail?: string;
}

/** Starts each of a chain's servers, one after the other, and looks for its checkers. */
export async function healthOf(call: ToolCall, chain: Chain): Promise<Health[]> {
  const found: Health[] = [];
  for (const server of chain.servers) found.push(await tryServer(call, chain, server, "server"));
  const isServed = found.some(({ state }) => state === "starts");
  for (const linter of chain.linters) found.push(await tryServer(call, chain, linter, "linter"));
  for (const checker of chain.checkers(isServed)) {
    const [copy] = checker.copies;
    const base = { name: checker.name, role: checker.isLinter ? "linter" : "checker" } as const;
    if (!copy) found.push({ ...base, ...absence(checker, checker) });
    else
      found.push({ ...base, state: "found", ...(await identify(call, checker.entry, copy.entry.command, copy.env)) });
  }
  return found;
}

async function tryServer(call: ToolCall, chain: Chain, server: NamedServer, role: Health["role"]): Promise<Health> {
  const { name, entry } = server;
  const { specs, ...missing } = chain.launchesOf(server);
  if (!specs[0]) return { name, role, ...absence(server, missing) };
  const refusal = entry.findsProjects && (await refuseUntrustedProjects(call, chain, specs[0]).catch(asFailure));
  if (refusal) return { name, role, state: "not trusted", detail: refusal.error.message };
  const failures: string[] = [];
  for (const spec of specs) {
    const failure = await start(call, spec);
    const passed = [
      ...failures,
      ...(missing.untrusted ? [`${missing.untrusted} is passed over until \`hsp trust\``] : []),
    ];
    if (!failure)
      return {
        name,
        role,
        state: "starts",
        ...(await identify(call, entry, spec.command, spec.env)),
        detail: passed.join("\n") || undefined,
      };
    failures.push(failure);
  }
  const hint = entry.install ? [`To install a working copy: ${entry.install.hint}`] : [];
  return {
    name,
    role,
    state: "does not start",
    program: specs[0].command[0],
    detail: [...failures, ...hint].join("\n"),
  };
}

/** Why the handshake failed, if it did. */
async function start(call: ToolCall, spec: LaunchSpec): Promise<string | undefined> {
  const trial: LaunchSpec = { ...spec, warmup: undefined };
  const started = await call.broker("lsp/warm", { spec: trial, since: call.since }).catch(asFailure);
  await call.broker("pool/stop", { under: [spec.root], server: spec.name });
  return "error" in started ? started.error.message : undefined;
}

function absence(...[program, missing]: Parameters<typeof whyMissing>): Pick<Health, "state" | "detail"> {
  const state = missing.withheld ? "withheld" : missing.untrusted || missing.heldBack ? "not trusted" : "missing";
  return { state, detail: whyMissing(program, missing) };
}

/** Many servers from npm have no option that prints their version, and their package knows it. */
export async function identify(
  call: ToolCall,
  { bundled, versionArgs }: Program,
  [first = "", second = ""]: string[],
  env: Record<string, string>,
): Promise<{ program: string; version: string | undefined }> {
  const program = bundled && statOf(second) ? second : first;
  const manifest = [...upwards(path.dirname(realPath(program)))]
    .filter((folder) => bundled || folder.split(path.sep).includes("node_modules"))
    .map((folder) => path.join(folder, "package.json"))
    .find(statOf);
  const options = { cwd: path.parse(program).root, env, signal: call.signal, seconds: 5 };
  const text =
    manifest && !versionArgs
      ? /"version":.*/.exec(readFileSync(manifest, "utf8"))?.[0]
      : await runCommand([program, ...(versionArgs ?? ["--version"])], options).then(
          ({ status, stdout, stderr }) => (status === 0 ? stdout || stderr : ""),
          () => "",
        );
  return { program, version: /\d+\.\d+[\w.+-]*|\d{4}-\d\d-\d\d/.exec(text ?? "")?.[0] };
}
