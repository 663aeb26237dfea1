import type { InputSchema, ValueOf } from "../model/schema.ts";
import type { Context } from "./context.ts";

export interface Tool<Input = InputSchema, Args = Record<string, unknown>> {
  apiVersion: 1;
  description: string;
  /** One short line for the server's instructions: when the tool beats grep or editing by hand. */
  when?: string;
  /** Becomes the MCP annotations. `stage` changes HSP's own state; `write` changes the user's files. */
  effect: "read" | "stage" | "write";
  /** A JSON Schema of type object. Its first property is the main argument in the shell. */
  input: Input;
  /** With HSP_PROBE_CAPABILITIES, the tool is hidden unless a server supports one of these LSP methods. */
  needs?: string[];
  /** The tool is registered only when this environment variable is on. */
  enabledBy?: string;
  /** Set on a dropped-in tool that is meant to take the place of a lower layer's tool of the same name. */
  replaces?: boolean;
  /** Returns the answer's text, or throws an error that gives the cause and the next step. */
  run(args: Args, ctx: Context): string | Promise<string>;
}

/** Only gives `args` its type; a plain object is a tool too. */
export function defineTool<const Input extends InputSchema>(
  tool: Tool<Input, ValueOf<Input>>,
): Tool<Input, ValueOf<Input>> {
  return tool;
}
