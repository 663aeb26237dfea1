import type { Range, TextEdit } from "vscode-languageserver-protocol";
import type { Context, ModuleSystem } from "../../../core/api/index.ts";
import { ModuleGraph } from "./graph.ts";
import type { ImportModel } from "./model.ts";
import { planMove } from "./move.ts";
import { orphansOf } from "./selection.ts";
import { editsTo, holds, rewritten } from "./text.ts";

/** A route's module system, from its language's import model. */
export function moduleSystem(ctx: Context, model: ImportModel): ModuleSystem {
  const graph = new ModuleGraph(ctx, model);
  return {
    move: (from, to, names) => planMove(graph, from, to, names),

    async orphanedImports(file: string, ranges: Range[]): Promise<TextEdit[]> {
      const source = ctx.source(file);
      const module = await graph.sound(file);
      const gone = ranges.map(({ start, end }) => ({ start: source.offsetAt(start), end: source.offsetAt(end) }));
      const orphans = orphansOf(graph, module, (use) => gone.some((span) => holds(span, use)));
      return editsTo(source.text, rewritten(source.text, model.editImports(module, new Set(orphans), [], module)));
    },
  };
}
