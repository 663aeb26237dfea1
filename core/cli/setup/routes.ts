import type { Route } from "../../api/route.ts";
import { describeProblem } from "../../config/layers.ts";
import { counted, someOf } from "../../model/lists.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { print } from "../terminal.ts";
import { copiesOf } from "./recipes.ts";

/** Lists the routes, and which of their servers are found. Starts nothing. */
export function listRoutes(call: ToolCall, asJson: boolean): number {
  const { table, problems } = call;
  for (const problem of problems) print(process.stderr, `hsp: ${describeProblem(problem)}`);
  const rows = [...table.routes, ...table.disabled]
    .sort((a, b) => a.id.localeCompare(b.id))
    .map((route) => rowOf(call, route));
  if (asJson) {
    print(process.stdout, JSON.stringify(rows, null, 2));
    return 0;
  }
  const cells = rows.map(({ id, files, servers, layers, disabled }) => [
    id,
    someOf(files, 2).replace(/^(.{31}).{2,}$/, "$1…"),
    (disabled ? "disabled" : servers.map(({ name, state }) => `${name} (${state})`).join(", ")) +
      (String(layers) === "built-in" ? "" : ` [${layers.join(" + ")}]`),
  ]);
  const served = rows.filter(({ servers, disabled }) => !disabled && servers.some(({ program }) => program)).length;
  const { offered } = call.router.setupOf(call.root);
  print(
    process.stdout,
    [
      ...aligned(cells),
      `${counted(table.routes.length, "route")}, ${served} with a server found. \`hsp install <server>\` gets one; \`hsp doctor\` checks that they start.`,
      ...(offered ? ["note: this project's own routes and tools are not used until `hsp trust`."] : []),
    ].join("\n"),
  );
  return 0;
}

function rowOf(call: ToolCall, route: Route) {
  const servers = route.chain.flatMap((name) => {
    const entry = route.servers[name];
    if (!entry) return [];
    const { copies, untrusted } = copiesOf(call, route, entry);
    const program = entry.disabled ? undefined : copies[0]?.entry.command[0];
    const found = entry.bundled ? "bundled" : "installed";
    const state = entry.disabled ? "disabled" : program ? found : untrusted ? "not trusted" : "missing";
    return { name, state, program, install: entry.install?.hint };
  });
  const { id, language, disabled = false, files, origins } = route;
  return {
    id,
    language,
    disabled,
    files: Object.keys(files),
    layers: [...new Set(origins.map(({ layer }) => layer))],
    servers,
  };
}

/** Rows of cells, as lines with their columns lined up. */
export function aligned(rows: string[][]): string[] {
  const widthOf = (column: number) =>
    Math.max(...rows.map((row) => (column < row.length - 1 ? (row[column]?.length ?? 0) : 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}
