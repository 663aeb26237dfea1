import { createHmac, hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { homedir } from "node:os";
import path from "node:path";
import type { Duplex } from "node:stream";
import { HspError } from "../../model/errors.ts";
import { writeAtomically } from "../atomic-write.ts";
import { textOf } from "../disk.ts";

// On Windows any user can take a pipe's name, and Node cannot tell whose a pipe is. So before a client sends anything,
// such as its environment, the broker proves that it knows a key in the user's profile.

const BYTES = 32;

/** For the broker, once it has the pipe. Returns what answers a new client's challenge. */
export function becomeOwner(pipe: string): (client: Duplex) => Promise<unknown> {
  const key = randomBytes(BYTES).toString("hex");
  writeAtomically(keyFile(pipe), key);
  return async (client) => client.write(proof(key, await read(client)));
}

export async function checkOwner(pipe: string, broker: Duplex): Promise<void> {
  const challenge = randomBytes(BYTES);
  broker.write(challenge);
  const answer = await read(broker).catch(() => undefined);
  const key = textOf(keyFile(pipe));
  if (key && answer?.equals(proof(key, challenge))) return;
  broker.destroy();
  throw new HspError(`${pipe} did not prove to be a broker of yours. Set HSP_BROKER_SOCKET to another pipe.`);
}

/** Each side's message is one small write, which a pipe does not split. */
async function read(stream: Duplex): Promise<Buffer> {
  await once(stream, "readable", { signal: AbortSignal.timeout(10_000) });
  return stream.read(BYTES) ?? Buffer.alloc(0);
}

function proof(key: string, challenge: Buffer): Buffer {
  return createHmac("sha256", key).update(challenge).digest();
}

function keyFile(pipe: string): string {
  return path.join(homedir(), "AppData", "Local", "hsp", `pipe-${hash("sha256", pipe).slice(0, 16)}.key`);
}
