import type { Duplex } from "node:stream";
import type { MessageConnection } from "vscode-jsonrpc/node";
import { connectionOver } from "../os/rpc.ts";

/** A connection between a client and the broker. A broken stream is reported once, by `onClose`. */
export function brokerConnection(stream: Duplex, onClose: () => void): MessageConnection {
  const connection = connectionOver(stream, stream);
  stream.on("error", () => stream.destroy());
  stream.once("close", () => {
    onClose();
    connection.dispose();
  });
  return connection;
}
