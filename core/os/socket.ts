import { hash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { connect, type Server, type Socket } from "node:net";
import { homedir } from "node:os";
import path from "node:path";
import { causeOf, codeOf, HspError } from "../model/errors.ts";
import { statOf } from "./disk.ts";
import { withLock } from "./lock.ts";
import { IS_WINDOWS } from "./platform.ts";
import { becomeOwner, checkOwner } from "./portability/pipe-owner.ts";

/** The shortest limit among the platforms. A longer path would be cut silently. */
const MAX_SOCKET_PATH_BYTES = 103;

/** Hosts strip TMPDIR and XDG_RUNTIME_DIR from some of their children and not others, so the path depends on neither. */
export function defaultSocket(build: string): string {
  const name = `${build}-${hash("sha256", homedir()).slice(0, 8)}`;
  return IS_WINDOWS ? `\\\\.\\pipe\\hsp-${name}` : `/tmp/hsp-${process.getuid?.()}/${name}.sock`;
}

/** Nothing when no broker listens there. Any other failure, such as a sandbox's refusal, says nothing about that. */
export async function dial(socket: string): Promise<Socket | undefined> {
  if (!IS_WINDOWS) prepareSocketPath(socket);
  const stream = connect(socket).on("error", () => {});
  try {
    await once(stream, "connect");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ECONNREFUSED") return undefined;
    throw new HspError(
      `This process may not connect to the broker on ${socket} (${causeOf(error)}), as in a sandbox. Run it outside, or set HSP_BROKER=off.`,
    );
  }
  if (IS_WINDOWS) await checkOwner(socket, stream);
  return stream;
}

/**
 * Listens on the socket unless another process does; of those that start together, exactly one gets it.
 * Returns a test of whether the path still leads to this server.
 */
export async function claimSocket(
  server: Server,
  socket: string,
  serve: (client: Socket) => void,
): Promise<(() => boolean) | undefined> {
  if (IS_WINDOWS) {
    if (!(await once(server.listen(socket), "listening").catch(() => undefined))) return undefined;
    const prove = becomeOwner(socket);
    server.on("connection", (client) =>
      prove(client.on("error", () => {})).then(
        () => serve(client),
        () => client.destroy(),
      ),
    );
    return () => true;
  }
  server.on("connection", serve);
  prepareSocketPath(socket);
  return withLock(socket, async () => {
    if ((await dial(socket))?.destroy()) return undefined;
    rmSync(socket, { force: true });
    const mask = process.umask(0o077);
    server.listen(socket);
    process.umask(mask);
    await once(server, "listening");
    chmodSync(socket, 0o600);
    const inode = statOf(socket)?.ino;
    return () => statOf(socket)?.ino === inode;
  });
}

/** Makes the socket's folder, and refuses a path where another user could put a socket of their own. */
function prepareSocketPath(socket: string): void {
  const bytes = Buffer.byteLength(socket);
  if (bytes > MAX_SOCKET_PATH_BYTES)
    throw new HspError(
      `The broker's socket path has ${bytes} bytes, and the system allows ${MAX_SOCKET_PATH_BYTES}: ${socket}. Set HSP_BROKER_SOCKET to a shorter one.`,
    );
  const folder = path.dirname(socket);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new HspError(
      `The broker's folder ${folder} cannot be made (${codeOf(error)}). Set HSP_BROKER_SOCKET to a path in a folder of your own.`,
    );
  }
  const { uid, mode } = lstatSync(folder);
  const sticky = (mode & 0o1000) !== 0;
  if ((uid !== process.getuid?.() && uid !== 0) || ((mode & 0o022) !== 0 && !sticky))
    throw new HspError(
      `Other users can write to the broker's folder ${folder}. Remove it, or set HSP_BROKER_SOCKET to a path in a folder of your own.`,
    );
  const stats = lstatSync(socket, { throwIfNoEntry: false });
  if (stats && (!stats.isSocket() || stats.uid !== process.getuid?.()))
    throw new HspError(
      `${socket} exists and is not a socket of yours. Remove it, or set HSP_BROKER_SOCKET to another path.`,
    );
}
