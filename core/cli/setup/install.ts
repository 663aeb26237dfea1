import type { ToolCall } from "../../session/tool-call.ts";
import { print } from "../terminal.ts";
import { commandLine } from "./consent.ts";
import { copiesOf, installServer, recipeFor } from "./recipes.ts";

/** Shows a server's recipe and runs it. Naming the server is the request, so nothing more is asked. */
export async function install(call: ToolCall, wanted: string, dryRun: boolean): Promise<number> {
  const { name, route, entry, run, hint } = recipeFor(call, wanted);
  if (entry.bundled && copiesOf(call, route, entry).copies.length > 0) {
    print(process.stdout, `${name} is bundled, and needs no installing.`);
    return 0;
  }
  if (!run) {
    print(process.stdout, `HSP has no recipe for ${name}. To install it: ${hint}`);
    return 1;
  }
  print(process.stdout, `${dryRun ? "Would run" : "Running"}: ${commandLine(run)}`);
  if (!dryRun)
    print(process.stdout, await installServer(call, wanted, { onOutput: (text) => process.stderr.write(text) }));
  return 0;
}
