import { createHash } from "node:crypto";
import { lstatSync, mkdirSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { homedir } from "node:os";
import path from "node:path";
import { codeOf, HspError } from "../model/errors.ts";

/** The shortest limit among the platforms. A longer path would be cut silently. */
const MAX_SOCKET_PATH_BYTES = 103;

/** Hosts strip TMPDIR and XDG_RUNTIME_DIR from some of their children and not others, so the path depends on neither. */
export function defaultSocket(build: string): string {
  const name = `${build}-${createHash("sha256").update(homedir()).digest("hex").slice(0, 8)}`;
  return process.platform === "win32" ? `\\\\.\\pipe\\hsp-${name}` : `/tmp/hsp-${process.getuid?.()}/${name}.sock`;
}

/** Makes the socket's folder, and refuses one where another user could put a socket of their own. */
export function prepareSocketFolder(socket: string): void {
  if (process.platform === "win32") return;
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
}

/** Nothing when no broker listens there. */
export async function dial(socket: string): Promise<Socket | undefined> {
  prepareSocketFolder(socket);
  if (process.platform !== "win32") {
    const stats = lstatSync(socket, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isSocket() || stats.uid !== process.getuid?.())
      throw new HspError(
        `${socket} exists and is not a socket of yours. Remove it, or set HSP_BROKER_SOCKET to another path.`,
      );
  }
  return new Promise((resolve) => {
    const stream = connect(socket, () => resolve(stream)).on("error", () => resolve(undefined));
  });
}
