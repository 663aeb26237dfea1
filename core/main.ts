import type { Installation } from "./config/installation.ts";
import type { Payload } from "./hosts/payload.ts";
import type { Advice } from "./runtime/hooks.ts";

/** The bundle's entry. Each front is loaded only when it is the one that runs, since start-up is paid on every hook and command. */
export async function main(installation: Installation, args: string[]): Promise<number> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", () => {});
  if (args.length === 1 && args[0] === "mcp")
    return (await import("./mcp/server.ts")).serveMcp(installation).then(() => 0);
  if (args.length === 1 && args[0] === "broker") return (await import("./cli/broker.ts")).serveBroker(installation);
  if (args.length === 1 && args[0] === "pi-server")
    return (await import("./hosts/pi/server.ts")).servePi(installation).then(() => 0);
  if (args.length === 3 && args[0] === "hook-resume") {
    const [, hook = "", sender = ""] = args;
    return (await import("./hosts/command.ts"))
      .resumeInBackground(installation, hook, JSON.parse(sender))
      .then(() => 0);
  }
  return (await import("./cli/program.ts")).runProgram(installation, args);
}

/** For core/hosts/stdin.ts. It runs from this bundle, whose build names the broker's socket. */
export async function hook(installation: Installation, payload: Payload): Promise<Advice> {
  return (await import("./hosts/command.ts")).commandHook(installation, payload);
}
