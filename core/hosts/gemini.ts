import { homedir } from "node:os";
import path from "node:path";
import { type Fields, fieldsOf, type HostAdapter, text } from "./adapter.ts";
import { type HostSetup, hookSetting, type InitTarget, serverSetting, TIMEOUT_SECONDS } from "./init/target.ts";

const TOOLS = new Map([
  ["replace", "Edit"],
  ["write_file", "Write"],
  ["read_file", "Read"],
  ["run_shell_command", "Bash"],
  ["grep_search", "Grep"],
  ["search_file_content", "Grep"],
]);

/** What the config file of Gemini CLI must hold. */
export function geminiSetup({ hsp, hookCommand, project, variables }: InitTarget): HostSetup {
  const file = path.join(project ?? (variables.GEMINI_CLI_HOME || homedir()), ".gemini", "settings.json");
  const hook = (event: string, kind: keyof typeof TIMEOUT_SECONDS, matcher?: string) => {
    const command = hookCommand(kind, "gemini");
    const timeout = TIMEOUT_SECONDS[kind] * 1000;
    return hookSetting(event, { matcher, hooks: [{ type: "command", name: "hsp", command, timeout }] });
  };
  return {
    files: {
      [file]: [
        serverSetting("mcpServers", hsp),
        hook("SessionStart", "session.start"),
        hook("BeforeAgent", "prompt"),
        hook("BeforeTool", "tool.before", "^(replace|write_file|run_shell_command|mcp_hsp_.*)$"),
        hook("AfterTool", "tool.after"),
        hook("AfterAgent", "session.stop"),
        hook("SessionEnd", "session.end"),
      ],
    },
    signs: { programs: ["gemini"], files: [file] },
    next: "Start Gemini CLI anew. It runs servers and hooks only in a folder that it trusts.",
  };
}

export const gemini: HostAdapter = {
  sent: ({ hook_event_name: event, session_id: session }) =>
    /^(Before|After)(Tool|Agent)$/.test(text(event) ?? "") ||
    (session !== undefined && session === process.env.GEMINI_SESSION_ID),
  read(fields) {
    const name = text(fields.tool_name) ?? "";
    const [input, response] = [fieldsOf(fields.tool_input), fieldsOf(fields.tool_response)];
    const cwd = text(fields.cwd) ?? ".";
    const folder = text(input.dir_path);
    const isShell = name === "run_shell_command";
    return {
      session_id: fields.session_id,
      cwd: isShell && folder ? path.resolve(cwd, folder) : cwd,
      hook_event_name: response.error ? "PostToolUseFailure" : undefined,
      tool_name: TOOLS.get(name) ?? name,
      tool_input: TOOLS.get(name) === "Grep" ? { ...input, path: folder } : withoutSchedulingHint(input),
      tool_response: { exit_code: isShell && !input.is_background ? statusIn(text(response.llmContent)) : undefined },
    };
  },
  silentAt: ["tool.before", "edit.before"],
  answer({ context, deny }, { kind, name }) {
    if (deny || kind.endsWith(".stop")) return { decision: "deny", reason: deny ?? context };
    return { hookSpecificOutput: { hookEventName: name, additionalContext: context } };
  },
};

/** Gemini CLI adds this argument to every tool, for its own scheduler, and passes it on. */
export function withoutSchedulingHint({ wait_for_previous: _, ...args }: Fields): Fields {
  return args;
}

/** Lines about the process follow the command's output. The status is among them only if it is not 0. */
function statusIn(result = ""): number | undefined {
  const lines = result.trimEnd().split("\n");
  const isTrailer = (line: string) => /^(Exit Code:|Signal:|Background PIDs:|Process Group PGID:|<\/)/.test(line);
  const trailer = lines.slice(lines.findLastIndex((line) => !isTrailer(line)) + 1).join("\n");
  const status = /^Exit Code: (\d+)/m.exec(trailer)?.[1];
  if (status) return Number(status);
  return trailer.includes("PGID:") && !trailer.includes("Signal:") ? 0 : undefined;
}
