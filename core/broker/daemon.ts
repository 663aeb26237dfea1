import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { lock } from "proper-lockfile";
import { statOf } from "../os/disk.ts";
import { dial, prepareSocketFolder } from "../os/socket.ts";
import { Service, type ServiceOptions } from "./service.ts";

/** Serves the broker on its socket until it is idle or told to stop. Returns at once, with false, if another already does. */
export async function runDaemon(
  options: ServiceOptions & { socket: string },
  onListening: () => void,
): Promise<boolean> {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const service = new Service({ ...options, onStop: () => setImmediate(stop) });
  const server = createServer((stream) => service.serve(stream));
  if (!(await claim(server, options.socket))) return false;
  const inode = statOf(options.socket)?.ino;
  service.log.write(`broker listens on ${options.socket}`);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  // One agent's fault must not cost the others their servers.
  process.on("uncaughtException", (error) => service.log.write(`unexpected: ${error.stack}`));
  // Nobody can reach a broker whose socket has been cleaned away or taken over.
  const reachable = () => process.platform === "win32" || statOf(options.socket)?.ino === inode;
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

/** Of brokers that start together, exactly one gets the socket. */
async function claim(server: Server, socket: string): Promise<boolean> {
  prepareSocketFolder(socket);
  if (process.platform === "win32")
    return once(server.listen(socket), "listening").then(
      () => true,
      () => false,
    );
  const release = await lock(socket, {
    realpath: false,
    stale: 5000,
    retries: { retries: 400, minTimeout: 20, factor: 1 },
  });
  try {
    const other = await dial(socket);
    other?.destroy();
    if (other) return false;
    rmSync(socket, { force: true });
    const mask = process.umask(0o077);
    server.listen(socket);
    process.umask(mask);
    await once(server, "listening");
    chmodSync(socket, 0o600);
    return true;
  } finally {
    await release();
  }
}
