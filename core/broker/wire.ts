import { type Duplex, PassThrough } from "node:stream";
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";

/** A JSON-RPC connection whose writes never fail: a broken stream is reported once, by `onClose`. */
export function connectionOver(stream: Duplex, onClose: () => void): MessageConnection {
  const outgoing = new PassThrough();
  outgoing.pipe(stream);
  const reader = new StreamMessageReader(stream);
  reader.partialMessageTimeout = 0;
  const connection = createMessageConnection(reader, new StreamMessageWriter(outgoing));
  stream.on("error", () => stream.destroy());
  stream.once("close", () => {
    outgoing.resume();
    onClose();
    connection.dispose();
  });
  return connection;
}
