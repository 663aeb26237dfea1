import type { Place } from "../../core/api/index.ts";
import { newArguments } from "./arguments.ts";
import { quotedFor, readCall } from "./calls.ts";
import type { SignatureChange } from "./change.ts";
import type { CodeReader } from "./code.ts";
import type { Wrapping } from "./rewrites.ts";

/**
 * A function that is handed to something which only calls it, as `map` or an event's attribute does, goes on getting
 * its old arguments. So it is wrapped in a lambda that takes those, unless they still suit it. Nothing for a place that
 * is not known to be such a one, and for a function that a lambda cannot stand in for.
 */
export async function adaptCallback(
  reader: CodeReader,
  site: Place,
  { request, revisions }: SignatureChange,
): Promise<{ wrapping?: Wrapping } | undefined> {
  const [model] = revisions;
  const [code, word] = [await reader.file(site.path), reader.wordAt(site)];
  const { lambda } = code?.traits ?? {};
  if (!code || !lambda) return undefined;
  const mark = code.endingWith("callback", word);
  const slot = mark
    ? { ...mark, passes: mark.properties.passes ? Number(mark.properties.passes) : undefined }
    : (await reader.ctx.files.route(site.path)?.module())?.handlerAt?.(code.source, word);
  const needsMore = revisions.some(
    ({ before, after, declaration: { code, extent } }) =>
      before.rest || after.rest || code.inside("own-object", extent).length > 0,
  );
  if (!slot || needsMore) return undefined;

  const callee = code.textOf(slot);
  const value = quotedFor({ code, list: slot }, request.valueIn(site.path));
  const taken = reader.ctx.search.words(site.path).inText(`${callee} ${value ?? ""}`);
  const names = model.before.positional
    .slice(0, slot.passes)
    .map(({ name }, index) => (name && !taken.includes(name) ? name : `arg${index + 1}`));
  const text = `f(${names.join(", ")})`;
  const draft = await reader.draft(code.parsed.path, text, { start: 0, end: text.length });
  const call = draft && readCall(draft, { start: 0, end: 1 });
  const { entries, doubt } = call ? newArguments(call, 0, model, value) : {};
  if (!draft || !entries || doubt) return undefined;
  const passed = entries((span) => draft.textOf(span)).map((entry) => entry.text);
  const hasRoomForMore = model.after.positional.length > passed.length && (slot.passes ?? Infinity) > passed.length;
  if (!hasRoomForMore && passed.every((one, index) => one === names[index])) return {};
  const needed = names.slice(0, names.findLastIndex((name) => passed.includes(name)) + 1);
  const parts = {
    parameters: needed.map((name) => (passed.includes(name) ? name : `_${name}`)).join(", "),
    call: `${callee}(${passed.join(", ")})`,
  };
  const wrapped = lambda.replace(/\{(parameters|call)\}/g, (_, part: keyof typeof parts) => parts[part]);
  return { wrapping: { code, start: slot.start, end: slot.end, text: wrapped } };
}
