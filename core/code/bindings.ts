import { remember } from "../model/lists.ts";
import { type Place, placeKey } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { locateAll } from "./locations.ts";
import { PlaceSet } from "./place-set.ts";
import { REFERENCES, referencesQuery, reportFailures } from "./references.ts";
import { type CodeSymbol, definitionsOf, symbolFrom } from "./symbols.ts";
import { isCode, withRoles } from "./text-matches.ts";

const MAX_BATCH = 64;

export interface Binding {
  symbol: CodeSymbol;
  /** All that the servers list for it, which may be more than the hits. */
  references: PlaceSet;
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
export async function bindAll(call: ToolCall, hits: Place[]): Promise<Bindings> {
  const bindings = new Map<string, Binding>();
  const covered = new PlaceSet(call, []);
  const [unresolved, mentions]: [Place[], Place[]] = [[], []];
  let rest = hits;
  // Batches grow only while each question settles few matches.
  for (let size = 1; rest.length > 0; ) {
    const before = rest.length;
    const picked = await withRoles(call, rest.slice(0, size));
    mentions.push(...picked.filter(({ role }) => role === "text"));
    const batch = picked.filter(isCode);
    const answers = await definitionsOf(call, batch);
    reportFailures(
      call,
      batch.filter((_, index) => answers[index]?.state === "failed"),
      answers,
    );
    const asked = new Set<string>();
    const again: Place[] = [];
    const symbols = await Promise.all(
      batch.map(async (hit, index) => {
        const answer = answers[index];
        return { hit, symbol: answer?.state === "answered" ? await symbolFrom(call, hit, answer.value) : undefined };
      }),
    );
    const fresh = symbols.flatMap(({ hit, symbol }) => {
      const key = symbol?.declaration && placeKey(symbol.declaration);
      if (!symbol || !key) (hit.role === "export" ? mentions : unresolved).push(hit);
      else if (asked.has(key)) again.push(hit);
      else return { hit, symbol, key: asked.add(key) && key };
      return [];
    });
    const lists = await locateAll(
      call,
      REFERENCES,
      fresh.map(({ hit }) => referencesQuery(hit)),
    );
    for (const [index, { hit, symbol, key }] of fresh.entries()) {
      const list = lists[index];
      if (list?.state !== "answered") throw list?.error;
      const listed = new PlaceSet(call, list.value);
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
      (known ?? remember(bindings, key, () => ({ symbol, references: new PlaceSet(call, []) }))).references.add(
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
