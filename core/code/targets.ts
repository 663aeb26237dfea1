import type { Target } from "../api/shared-modules.ts";
import type { Spot, TargetArguments } from "../api/symbols.ts";
import { HspError } from "../model/errors.ts";
import { uniqueBy } from "../model/lists.ts";
import { resolveFile } from "../session/file-arguments.ts";
import { handleText } from "../session/handles.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { follow } from "./anchors.ts";

export async function readTarget(
  call: ToolCall,
  { target, file_path, symbol, line }: TargetArguments,
): Promise<Target> {
  const text = target?.trim() || symbol?.trim() || "";
  const name = target?.trim() ? symbol?.trim() || undefined : undefined;
  const handle = /^\[(\d+)\]$|^\(?d(\d+)\)$/.exec(text);
  if (handle) return { spot: await spotOfHandle(call, handle[1] ? Number(handle[1]) : -1 - Number(handle[2])), name };
  const [, location, row, column] = /^(.*[^:]):L?(\d+):C?(\d+)$/i.exec(text) ?? /^(.*[^:]):L?(\d+)$/i.exec(text) ?? [];
  if (location) return { spot: spotIn(call, await resolveFile(call, location), Number(row), column), name };
  const file = file_path?.trim() ? await resolveFile(call, file_path.trim()) : undefined;
  const [, bare] = (target && /^L(\d+)$/.exec(text)) || [];
  if (bare) return { spot: file ? spotIn(call, file, Number(bare)) : await spotOfLastRow(call, Number(bare)), name };
  if (name && name !== text)
    throw new HspError(`target is ${text} and symbol is ${name}. Give one name; for a file, use file_path.`, "usage");
  if (line !== undefined) {
    if (!file) throw new HspError("line needs file_path. Give both, or a target such as cart.py:L12.", "usage");
    return { spot: spotIn(call, file, line), name: text || undefined };
  }
  if (!text)
    throw new HspError(
      "No target. Give target (a name such as Cart.total, a handle such as [3], or cart.py:L12), or file_path with symbol or line.",
      "usage",
    );
  if (/[\n\r\0]/.test(text) || text.length > 500)
    throw new HspError(
      "The target is not a name: it spans lines or is over 500 characters. Give one identifier.",
      "usage",
    );
  return { name: text, file, routes: call.table.routes };
}

function spotIn(call: ToolCall, path: string, line: number, column?: string): Spot {
  const { lineCount, text } = call.source(path);
  const lines = lineCount - Number(/[\r\n]$/.test(text));
  if (line < 1 || line > lines)
    throw new HspError(`${call.display(path)} has lines 1 to ${lines}, so there is no line ${line}.`, "usage");
  if (column !== undefined && Number(column) < 1) throw new HspError("Columns start at 1.", "usage");
  return { path, line: line - 1, character: column === undefined ? undefined : Number(column) - 1 };
}

/** Rows are numbered from 0 up for symbols, and from -1 down for diagnostics. */
function anchorOf(call: ToolCall, row: number) {
  const [kind, number] = row >= 0 ? (["symbols", row] as const) : (["diagnostics", -1 - row] as const);
  return { anchor: call.agent.handles.get(kind, number), handle: handleText(kind, number) };
}

async function spotOfHandle(call: ToolCall, row: number): Promise<Spot> {
  const { anchor, handle } = anchorOf(call, row);
  const { diagnostic: value, server = "" } = anchor;
  return { ...(await follow(call, anchor, handle)), diagnostic: value && { value, server } };
}

async function spotOfLastRow(call: ToolCall, line: number): Promise<Spot> {
  const rows = call.agent.lastRows
    .map((row) => ({ row, ...anchorOf(call, row) }))
    .filter(({ anchor }) => anchor.line === line - 1);
  const [first, ...others] = uniqueBy(rows, ({ anchor }) => anchor.path);
  if (!first)
    throw new HspError(`The last answer has no row at L${line}. Give the file too, as in cart.py:L${line}.`, "usage");
  const choices = [first, ...others].map(({ anchor, handle }) => `${handle} ${call.display(anchor.path)}:L${line}`);
  if (others.length > 0)
    throw new HspError(
      [`The last answer has L${line} in ${choices.length} files. Send one of:`, ...choices].join("\n"),
      "usage",
    );
  const spot = await spotOfHandle(call, first.row);
  return uniqueBy(rows, ({ anchor }) => anchor.name).length > 1 ? { ...spot, character: undefined } : spot;
}
