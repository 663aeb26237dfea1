import { once } from "node:events";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { buildNamedBy, reachOf } from "../bus/builds.ts";
import { Bus } from "../bus/client.ts";
import { formatDuration } from "../bus/durations.ts";
import type { BusEvent } from "../bus/events.ts";
import { describeEvent } from "../bus/report.ts";
import { gateTimeoutMs } from "../bus/settings.ts";
import { codeOf, HspError, messageOf } from "../model/errors.ts";
import { programName } from "../model/paths.ts";
import { realPath } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { print } from "./terminal.ts";

const TIMED_OUT = 124;
const HEARTBEAT_MS = 60_000;

/** `hsp run`. Returns the exit status. A bus that cannot be used is reported, and does not stop the command. */
export async function runGated(call: ToolCall, words: string[], files: string | undefined): Promise<number> {
  const [program = "", ...args] = words;
  if (program === "") throw new HspError("The command is empty. Use `hsp run -- <program> <arguments>`.", "usage");
  const ms = gateTimeoutMs(call.workspace.setup.environment);
  const bus = new Bus(call);
  const reach = files
    ? await bus.paths(files)
    : reachOf(call, bus.site.root, realPath(process.cwd()), words).map((place) => bus.spell(place));
  const blockers = await bus
    .passGate(reach.length > 0 ? reach : ["."], ms, announcer(bus, ms))
    .catch((error: unknown) => say(`the build gate was skipped: ${messageOf(error)}`));
  if (blockers?.length) {
    say(
      `the command was not run: the build gate stayed shut for ${formatDuration(ms)}. Try again, ask with \`hsp log ask\`, or raise HSP_BUILD_GATE_TIMEOUT.${listed(bus, blockers)}`,
    );
    return TIMED_OUT;
  }
  // A long run must not look like an agent that has gone.
  const heartbeat = setInterval(() => void bus.visit().catch(() => {}), HEARTBEAT_MS);
  const status = await execute(program, args).finally(() => clearInterval(heartbeat));
  if (typeof status !== "number") {
    const missing = codeOf(status) === "ENOENT";
    say(
      `${program} ${missing ? "was not found" : `cannot be run (${codeOf(status)})`}. No shell reads the command; for one, use \`hsp run -- sh -c '...'\`.`,
    );
    return missing ? 127 : 126;
  }
  const { kind, name } = buildNamedBy(call, words) ?? { kind: "run" as const, name: programName(program) };
  const message = `${name} ${status === 0 ? "passed" : `failed with status ${status}`}`;
  if (blockers)
    await bus
      .visit({ drafts: [{ kind, message, files: files ? reach : [] }] })
      .catch((error: unknown) => say(`the result was not recorded: ${messageOf(error)}`));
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
function announcer(bus: Bus, ms: number): (blockers: BusEvent[]) => void {
  let said = "";
  return (blockers) => {
    const list = listed(bus, blockers);
    if (list !== said) say(`waiting at the build gate, for ${formatDuration(ms)} at most:${list}`);
    said = list;
  };
}

function listed(bus: Bus, blockers: BusEvent[]): string {
  return blockers.map((ticket) => `\n  ${describeEvent(ticket, bus.reader, 200)}`).join("");
}

function say(text: string): undefined {
  print(process.stderr, `hsp: ${text}`);
}
