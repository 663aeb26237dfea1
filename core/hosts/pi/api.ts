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
      onUpdate: ((partial: PiToolResult) => void) | undefined,
      context: PiContext,
    ): Promise<PiToolResult>;
  }): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, context: PiContext): Promise<void> },
  ): void;
  on<E extends keyof PiEvents>(name: E, handler: (event: PiEvents[E], context: PiContext) => unknown): void;
}

export interface PiEvents {
  session_start: object;
  session_shutdown: { reason?: string };
  before_agent_start: object;
  message_end: { message: { role: string; content: string | { type: string; id?: string }[] } };
  tool_call: PiToolEvent;
  tool_result: PiToolEvent & { content: object[]; isError: boolean };
  tool_execution_end: { toolCallId: string };
}

export interface PiToolEvent {
  toolName: string;
  toolCallId: string;
  input: Record<string, unknown>;
}

export interface PiToolResult {
  content: { type: "text"; text: string }[];
  details: object;
}

export interface PiContext {
  cwd: string;
  hasUI?: boolean;
  signal?: AbortSignal;
  ui?: {
    notify(message: string, type: "info" | "error"): void;
    setStatus(key: string, text: string | undefined): void;
    custom(
      create: (screen: PiScreen, theme: unknown, keys: unknown, close: (shown: true) => void) => PiView,
    ): Promise<unknown>;
  };
}

export interface PiScreen {
  requestRender(): void;
}

export interface PiView {
  render(width: number): string[];
  handleInput(data: string): void;
  invalidate(): void;
  dispose(): void;
}
