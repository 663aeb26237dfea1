import { Link } from "../broker/link.ts";
import { readEnvironment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import { changeHandlers } from "../hosts/changes/handlers.ts";
import { HspError } from "../model/errors.ts";
import { defaultSocket, dial } from "../os/socket.ts";
import { runDaemon } from "./daemon.ts";

/** The entry of `hsp-broker`. As a bundle of its own it takes less memory, and it answers for the build of its clients. */
export function main(installation: Installation): Promise<number> {
  return serveBroker({ ...installation, build: installation.require("./load.cjs").buildOf("core/main.ts") });
}

/** `hsp broker`: runs the daemon in the foreground. */
export async function serveBroker({ build }: Installation): Promise<number> {
  const { broker, problems } = readEnvironment(process.env);
  if (problems.length > 0) throw new HspError(problems.join("\n"), "usage");
  const socket = broker.socket ?? defaultSocket(build);
  // The client that started the daemon reads one line and then closes these.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const served = await runDaemon({ ...broker, socket, build, changeHandlers }, () =>
    process.stdout.write(`The broker listens on ${socket}.\n`),
  );
  if (!served) process.stderr.write(`A broker already listens on ${socket}.\n`);
  return 0;
}

/** `hsp broker stop`: works on a broker of any build. */
export async function stopBroker({ build }: Installation): Promise<string> {
  const stream = await dial(readEnvironment(process.env).broker.socket ?? defaultSocket(build));
  if (!stream) return "No broker is running.";
  const closed = new Promise((resolve) => stream.once("close", resolve));
  await new Link(stream).request("broker/stop", {}).catch(() => stream.destroy());
  await closed;
  return "The broker and its servers have stopped.";
}
