import type { Command } from "commander";
import type { Runtime } from "../runtime/runtime.ts";
import { ToolCall } from "../session/tool-call.ts";
import { runGated } from "./run.ts";
import { withShellAgent } from "./shell-agent.ts";
import { watchBus } from "./watch.ts";

export function addBusCommands(program: Command, runtime: Runtime, finish: (status: number) => void): void {
  program
    .command("run")
    .summary("Run a command once no other agent's ticket overlaps it.")
    .description(
      "Wait at the build gate, run the command and record its result. Exits with the command's status, or with 124 and without running it after HSP_BUILD_GATE_TIMEOUT.",
    )
    .usage("[options] -- <command...>")
    .option("--files <paths>", "wait only for tickets over these files or folders, comma-separated")
    .argument("<command...>", "a program and its arguments; no shell reads them")
    .passThroughOptions()
    .action(async (words: string[], { files }: { files?: string }) =>
      finish(await withQuietCall(runtime, (call) => runGated(call, words, files))),
    );
  program
    .command("watch")
    .description("Follow the agent bus until interrupted.")
    .option("--json", "print each event as a line of JSON")
    .action(({ json }: { json?: boolean }) => withQuietCall(runtime, (call) => watchBus(call, json === true)));
}

/** A call as the shell's agent that starts no broker. */
export function withQuietCall<T>(runtime: Runtime, work: (call: ToolCall) => Promise<T>): Promise<T> {
  const options = { signal: new AbortController().signal, unattended: true };
  return withShellAgent(runtime.setup.environment, (agent) => work(new ToolCall(runtime.workspace, agent, options)));
}
