import { once } from "node:events";

import { createServer } from "node:net";
import { Service, type ServiceOptions } from "../broker/service.ts";
import { claimSocket } from "../os/socket.ts";

/** Serves the broker on its socket until it is idle or told to stop. Returns at once, with false, if another already does. */
export async function runDaemon(
  options: ServiceOptions & { socket: string },
  onListening: () => void,
): Promise<boolean> {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const service = new Service({ ...options, onStop: () => setImmediate(stop) });
  const server = createServer();
  const reachable = await claimSocket(server, options.socket, (stream) => service.serve(stream));
  if (!reachable) return false;
  service.log.write(`broker listens on ${options.socket}`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // One agent's fault must not cost the others their servers.
  process.on("uncaughtException", (error) => service.log.write(`unexpected: ${error.stack}`));
  // Nobody can reach a broker whose socket has been cleaned away or taken over.
  const check = setInterval(() => reachable() || stop(), 2000);
  onListening();
  await once(stopping.signal, "abort");
  clearInterval(check);
  // Closing removes the path, which by now may be another broker's.
  if (reachable()) server.close();
  await service.close();
  service.log.write("broker stopped");
  return true;
}
