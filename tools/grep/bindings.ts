import {
  type CodeSymbol,
  type Context,
  caveatOf,
  isCode,
  isText,
  type Place,
  type Places,
  placeKey,
  remember,
} from "../../core/api/index.ts";
import { reportSkipped } from "../shared/selection.ts";

const MAX_BATCH = 64;
/** From this many on, matches that are mostly of locals are left alone once members fill the answer. */
const MANY_BARE_MATCHES = 1000;

export interface Binding {
  symbol: CodeSymbol;
  /** All that the servers list for it, which may be more than the hits. */
  references: Places;
}

export interface Bindings {
  bindings: Binding[];
  unresolved: Place[];
  mentions: Place[];
}

/**
 * Sorts text matches by the symbol that each binds to. One symbol's references account for all its matches at once,
 * so the requests grow with the number of symbols, not of matches.
 */
export async function bindAll(ctx: Context, hits: Place[], wanted: number): Promise<Bindings> {
  const bindings = new Map<string, Binding>();
  const covered = ctx.servers.places();
  const [unresolved, mentions]: [Place[], Place[]] = [[], []];
  const bare = new Set(hits.filter((hit) => !ctx.symbols.qualifiersBefore(hit)));
  let rest = bare.size < MANY_BARE_MATCHES ? hits : [...hits.filter((hit) => !bare.has(hit)), ...bare];
  // Batches grow only while each question settles few matches.
  for (let size = 1; rest.length > 0 && !ctx.stopsEarly(); ) {
    const before = rest.length;
    const shown = [...bindings.values()].filter(({ symbol }) => !symbol.within).length;
    if (before >= MANY_BARE_MATCHES && shown >= wanted && rest.every((hit) => bare.has(hit))) {
      ctx.incomplete(
        `${before} more matches with no dot before them were not bound, as most such are locals; raise max_groups, or give file_path or pattern`,
      );
      break;
    }
    const picked = await ctx.syntax.withRoles(rest.slice(0, size));
    mentions.push(...picked.filter(isText));
    const batch = picked.filter(isCode);
    const answers = await ctx.definitions(batch);
    const failures = answers.flatMap((answer, index) =>
      answer.state === "failed" && answer.error.kind !== "unfinished"
        ? { path: batch[index]?.path ?? "", cause: caveatOf(answer.error) }
        : [],
    );
    reportSkipped(ctx, failures, "with text matches could not be checked");
    const asked = new Set<string>();
    const again: Place[] = [];
    const symbols = await Promise.all(
      batch.map(async (hit, index) => {
        const answer = answers[index];
        return { hit, symbol: answer?.state === "answered" ? await ctx.symbols.from(hit, answer.value) : undefined };
      }),
    );
    if (ctx.stopsEarly()) break;
    const fresh = symbols.flatMap(({ hit, symbol }) => {
      const key = symbol?.declaration && placeKey(symbol.declaration);
      if (!symbol || !key) (hit.role === "export" ? mentions : unresolved).push(hit);
      else if (asked.has(key)) again.push(hit);
      else return { hit, symbol, key: asked.add(key) && key };
      return [];
    });
    const lists = await ctx.servers.locateAll(
      "textDocument/references",
      fresh.map(({ hit }) => ctx.at(hit, { context: { includeDeclaration: true } })),
    );
    for (const [index, { hit, symbol, key }] of fresh.entries()) {
      const list = lists[index];
      if (list?.state === "failed" && list.error.kind === "unfinished") continue;
      if (list?.state !== "answered") throw list?.error;
      const listed = ctx.servers.places(list.value);
      if (!listed.covers(hit)) unresolved.push(hit);
      if (!listed.covers(hit)) continue;
      // A forward declaration and its definition are one symbol.
      const known = [...bindings.values()].find(
        ({ symbol: other, references }) =>
          other.declaration &&
          listed.covers(other.declaration) &&
          symbol.declaration &&
          references.covers(symbol.declaration),
      );
      (known ?? remember(bindings, key, () => ({ symbol, references: ctx.servers.places() }))).references.add(
        listed.all,
      );
      covered.add(listed.all);
    }
    rest = [...again, ...rest.slice(size)].filter((hit) => !covered.covers(hit));
    size = before - rest.length > 4 * size ? size : Math.min(MAX_BATCH, size * 2);
  }
  const left = (hit: Place) => !covered.covers(hit);
  return { bindings: [...bindings.values()], unresolved: unresolved.filter(left), mentions: mentions.filter(left) };
}
