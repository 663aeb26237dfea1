/** The part of pi's extension API that HSP uses. pi's own package is too large to depend on for its types. */
export interface Pi {
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    promptSnippet: string;
    parameters: object;
    executionMode: "sequential" | "parallel";
    execute(
      id: string,
      args: Record<string, unknown>,
      signal: AbortSignal | undefined,
      onUpdate: ((partial: ToolResult) => void) | undefined,
      context: Context,
    ): Promise<ToolResult>;
  }): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: Context): Promise<void> },
  ): void;
  on<E extends keyof Events>(name: E, handler: (event: Events[E], context: Context) => unknown): void;
}

export interface Events {
  session_start: object;
  session_shutdown: { reason?: string };
  before_agent_start: object;
  message_end: { message: { role: string; content: string | { type: string; id?: string }[] } };
  tool_call: ToolEvent;
  tool_result: ToolEvent & { content: object[]; isError: boolean };
  tool_execution_end: { toolCallId: string };
}

export interface ToolEvent {
  toolName: string;
  toolCallId: string;
  input: Record<string, unknown>;
}

export interface ToolResult {
  content: { type: "text"; text: string }[];
  details: object;
}

export interface Context {
  cwd: string;
  hasUI?: boolean;
  signal?: AbortSignal;
  ui?: {
    notify(message: string, type: "info" | "error"): void;
    setStatus(key: string, text: string | undefined): void;
    custom(
      create: (screen: Screen, theme: unknown, keys: unknown, close: (shown: true) => void) => View,
    ): Promise<unknown>;
  };
}

export interface Screen {
  requestRender(): void;
}

export interface View {
  render(width: number): string[];
  handleInput(data: string): void;
  invalidate(): void;
  dispose(): void;
}
