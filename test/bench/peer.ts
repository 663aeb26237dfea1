import path from "node:path";
import { descendants } from "../support/processes.ts";
import { TOOLS } from "../support/sandbox.ts";
import { median } from "./measure.ts";
import { SERVERS } from "./raw.ts";

const PATIENCE_MS = 20_000;
const EXTENSIONS = { tsc: ["js", "ts", "jsx", "tsx"], ty: ["py", "pyi"] };
/** The servers that cclsp's own documentation sets up, already installed. */
const DOCUMENTED = {
  tsc: [path.join(TOOLS, "bin", "typescript-language-server"), "--stdio"],
  ty: [path.join(TOOLS, "peer-conda", "bin", "pylsp")],
};

/** Starts cclsp 0.7.0 for the language of one of HSP's servers: with its documented server, or with that very one. */
async function startPeer(box, server, setUp) {
  const command = setUp === "documented" ? DOCUMENTED[server] : SERVERS[server].command;
  box.write({
    "../cclsp.json": JSON.stringify({ servers: [{ extensions: EXTENSIONS[server], command, rootDir: box.root }] }),
  });
  const program = path.join(TOOLS, "peer", "node_modules", "cclsp", "dist", "index.js");
  const peer = await box.connect({
    command: [process.execPath, program],
    env: { CCLSP_CONFIG_PATH: box.path("../cclsp.json") },
  });
  const close = async () => {
    const family = descendants(peer.pid);
    await peer.client.close();
    for (const pid of family) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It ended with its parent.
      }
    }
  };
  return { client: peer.client, close };
}

/** The time to its first complete answer, asking again until it gives one, and its warm time. Else what it gave instead. */
export async function measurePeer(box, { server, file, declaration, references }, setUp) {
  const started = performance.now();
  const { client, close } = await startPeer(box, server, setUp);
  const request = {
    name: "find_references",
    arguments: { file_path: box.path(file), symbol_name: declaration.split(" ").at(-1) },
  };
  const count = () =>
    client.callTool(request, undefined, { timeout: PATIENCE_MS }).then(
      ({ content }) => new Set(content[0].text.match(/^\S+:\d+:\d+$/gm)).size,
      () => 0,
    );
  try {
    let found = await count();
    while (found !== references && performance.now() - started < PATIENCE_MS) found = await count();
    const failure = `gives ${found} of ${references}`;
    return found === references
      ? { cold: performance.now() - started, warm: await median(5, count) }
      : { cold: failure, warm: failure };
  } finally {
    await close();
  }
}
