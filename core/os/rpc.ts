import { type Duplex, PassThrough, type Readable, type Writable } from "node:stream";
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";

/** A JSON-RPC connection whose writes never fail: the owner learns of a dead peer once, from its process or socket. */
export function connectionOver(input: Readable, output: Writable): MessageConnection {
  const reader = new StreamMessageReader(input);
  reader.partialMessageTimeout = 0;
  // A message's header and body are written apart, and each write would wake the peer.
  const buffer = new PassThrough().on("data", () => {
    output.cork();
    setImmediate(() => output.uncork());
  });
  buffer.pipe(output).on("error", () => {});
  return createMessageConnection(reader, new StreamMessageWriter(buffer));
}

/** A connection over a socket. A broken one is reported once, by `onClose`. */
export function socketConnection(stream: Duplex, onClose: () => void): MessageConnection {
  const connection = connectionOver(stream, stream);
  stream.on("error", () => stream.destroy());
  stream.once("close", () => {
    onClose();
    connection.dispose();
  });
  return connection;
}
