import type { Readable, Writable } from "node:stream";
import {
  AbstractMessageWriter,
  createMessageConnection,
  type Message,
  type MessageConnection,
  StreamMessageReader,
} from "vscode-jsonrpc/node";

/** A JSON-RPC connection whose writes never fail: the owner learns of a dead peer once, from its process or socket. */
export function connectionOver(input: Readable, output: Writable): MessageConnection {
  const reader = new StreamMessageReader(input);
  reader.partialMessageTimeout = 0;
  output.on("error", () => {});
  return createMessageConnection(reader, new Writer(output));
}

/** The library's own writer sends header and body apart, which wakes the peer twice. */
class Writer extends AbstractMessageWriter {
  constructor(private readonly output: Writable) {
    super();
  }

  async write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    if (this.output.writable) this.output.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  end(): void {}
}
