import { once } from "node:events";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { type Context, codeOf, HspError, messageOf, programName, type Shell } from "../../core/api/index.ts";
import { buildNamedBy, reachOf } from "../../tools/bus/builds.ts";
import { Bus } from "../../tools/bus/bus.ts";
import { describeEvent } from "../../tools/bus/describe.ts";
import { formatDuration } from "../../tools/bus/durations.ts";
import type { BusEvent } from "../../tools/bus/events.ts";
import { gateTimeoutMs } from "../../tools/bus/settings.ts";

const TIMED_OUT = 124;
const HEARTBEAT_MS = 60_000;

/** `hsp run`. Returns the exit status. A bus that cannot be used is reported, and does not stop the command. */
export async function runGated({ words, options, warn }: Shell, ctx: Context): Promise<number> {
  const files = options.files === true ? undefined : options.files;
  const { routes } = await ctx.registry();
  const [program = "", ...args] = words;
  if (program === "") throw new HspError("The command is empty. Use `hsp run -- <program> <arguments>`.", "usage");
  const ms = gateTimeoutMs(ctx.system);
  const bus = new Bus(ctx);
  const reach = files
    ? await bus.paths(files)
    : reachOf(ctx, routes, bus.location.root, ctx.files.realPath(process.cwd()), words).map((place) =>
        bus.spell(place),
      );
  const blockers = await bus
    .passGate(reach.length > 0 ? reach : ["."], ms, announcer(bus, ms, warn))
    .catch((error: unknown) => void warn(`the build gate was skipped: ${messageOf(error)}`));
  if (blockers?.length) {
    warn(
      `the command was not run: the build gate stayed shut for ${formatDuration(ms)}. Try again, ask with \`hsp log ask\`, or raise HSP_BUILD_GATE_TIMEOUT.${listed(bus, blockers)}`,
    );
    return TIMED_OUT;
  }
  // A long run must not look like an agent that has gone.
  const heartbeat = setInterval(() => void bus.visit().catch(() => {}), HEARTBEAT_MS);
  const status = await execute(program, args).finally(() => clearInterval(heartbeat));
  if (typeof status !== "number") {
    const missing = codeOf(status) === "ENOENT";
    warn(
      `${program} ${missing ? "was not found" : `cannot be run (${codeOf(status)})`}. No shell reads the command; for one, use \`hsp run -- sh -c '...'\`.`,
    );
    return missing ? 127 : 126;
  }
  const { kind, name } = buildNamedBy(routes, words) ?? { kind: "run" as const, name: programName(program) };
  const message = `${name} ${status === 0 ? "passed" : `failed with status ${status}`}`;
  if (blockers)
    await bus
      .visit({ drafts: [{ kind, message, files: files ? reach : [] }] })
      .catch((error: unknown) => warn(`the result was not recorded: ${messageOf(error)}`));
  return status;
}

/** The exit status as a shell would give it, or why the program did not start. */
async function execute(program: string, args: string[]): Promise<number | object> {
  const child = spawn(program, args, { stdio: "inherit" });
  // A terminal sends its interrupt to the child too, and many test runners take a second one as an order to die.
  const forward = (signal: NodeJS.Signals) => void ((signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    return error as object;
  }
}

/** Says who is being waited for, and again when that changes. */
function announcer(bus: Bus, ms: number, warn: Shell["warn"]): (blockers: BusEvent[]) => void {
  let said = "";
  return (blockers) => {
    const list = listed(bus, blockers);
    if (list !== said) warn(`waiting at the build gate, for ${formatDuration(ms)} at most:${list}`);
    said = list;
  };
}

function listed(bus: Bus, blockers: BusEvent[]): string {
  return blockers.map((ticket) => `\n  ${describeEvent(ticket, bus.viewer, 200)}`).join("");
}
