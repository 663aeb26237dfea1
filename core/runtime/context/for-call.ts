import type { Context } from "../../api/context.ts";
import type { SharedModules } from "../../api/shared-modules.ts";
import { sharedModule } from "../../config/modules.ts";
import type { ToolCall } from "../../session/tool-call.ts";

/** The function with its first argument fixed to the call. */
export function forCall<A extends unknown[], R>(
  call: ToolCall,
  action: (call: ToolCall, ...args: A) => R,
): (...args: A) => R {
  return (...args) => action(call, ...args);
}

/** The same for the functions of a shared module, which loads when one is first called. */
export function forContext<Name extends keyof SharedModules>(call: ToolCall, name: Name) {
  return <A extends unknown[], R>(pick: (module: SharedModules[Name]) => (ctx: Context, ...args: A) => Promise<R>) =>
    async (...args: A) =>
      pick(await sharedModule(name))(call.context, ...args);
}
