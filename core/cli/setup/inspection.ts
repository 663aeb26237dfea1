import path from "node:path";
import { BrokerClient } from "../../broker/client.ts";
import { changeHandlers } from "../../hosts/changes/handlers.ts";
import { HspError } from "../../model/errors.ts";
import { isFolder, realPath } from "../../os/disk.ts";
import { pluginsOf } from "../../runtime/runtime.ts";
import { Handles } from "../../session/handles.ts";
import { ToolCall } from "../../session/tool-call.ts";
import { type Setup, SharedState } from "../../session/workspace.ts";

/** Looks at a folder with servers of its own, so that a set-up command leaves nothing running and sees no stale failure. */
export async function inspect<T>(
  setup: Setup,
  folder: string,
  look: (newCall: () => ToolCall) => Promise<T>,
): Promise<T> {
  const root = realPath(path.resolve(folder));
  if (!isFolder(root)) throw new HspError(`${folder} is not a folder. Check the path.`, "usage");
  const { installation, environment } = setup;
  const broker = new BrokerClient({
    ...environment.broker,
    mode: "off",
    socket: "",
    build: installation.build,
    name: "set-up",
    daemon: [],
    changeHandlers,
  });
  const workspace = Object.assign(new SharedState({ ...setup, broker }), { plugins: pluginsOf(async () => new Map()) });
  const agent = { id: "set-up", roots: [root], added: [], handles: new Handles(), lastRows: [] };
  const interrupt = new AbortController();
  const abort = () => interrupt.abort();
  process.once("SIGINT", abort);
  try {
    return await look(() => new ToolCall(workspace, agent, { signal: interrupt.signal }));
  } finally {
    process.off("SIGINT", abort);
    await broker.close();
  }
}
