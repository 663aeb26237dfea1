/** Questions that no request can put. The server is shown an altered text, and its answer about that settles them. */
import {
  type Account,
  type Context,
  type Finding,
  groupBy,
  inverted,
  type Overlay,
  type Place,
  Source,
  type Splice,
  severityOf,
  spliced,
  uniqueBy,
} from "../../../core/api/index.ts";
import { isJavaScript } from "./facts.ts";
import type { Identity } from "./identity.ts";
import type { ScriptSite } from "./sites.ts";

type Change = Splice & { path: string };

const NO_OVERLOAD_MATCHES = "2769";

/** For `"name" in x`, `Omit<T, "name">` or `expect(x).toEqual({ name })`, asks what `x.name` would mean there. */
export async function bindSubjects(
  identity: Identity,
  open: ScriptSite[],
  withLiterals: boolean,
  ctx: Context,
): Promise<void> {
  const { name } = identity;
  const probes = [...new Set([...open, ...(withLiterals ? identity.declaring : [])])].flatMap((site) => {
    const { text, gap, position } = site.subject ?? {};
    if (
      gap === undefined ||
      (identity.hasMember(site) && site.form !== "member") ||
      (position === "entry" && !withLiterals)
    )
      return [];
    // The test narrows a union to the types that have the member.
    const access = `((v) => v && "${name}" in v && v.${name})(${text})`;
    const inserted =
      position === "type" ? `(${text})["${name}"] | ` : position === "entry" ? `_: ${access}, ` : `${access} + `;
    const column = position === "type" ? inserted.lastIndexOf(name) : inserted.indexOf(`v.${name})`) + 2;
    return { site, column, path: site.path, start: gap, end: gap, text: inserted };
  });
  if (probes.length === 0) return;
  const texts = new AlteredTexts(ctx, probes);
  const queries = probes.map((probe) => ctx.at(texts.placeIn(probe, probe.column)));
  const answers = await ctx.servers.locateAll("textDocument/definition", queries, { overlay: texts.overlay });
  for (const [index, { site }] of probes.entries()) {
    const answer = answers[index];
    const found = answer?.state === "answered" ? answer.value.map((place) => texts.original(place)) : [];
    if (found.length > 0) identity.bindSubject(site, found);
  }
}

/** What `Omit` has taken out is bound to nothing, as where a test expects an error. Without the `Omit` it is bound again. */
export async function bindOmitted(identity: Identity, open: ScriptSite[], ctx: Context): Promise<void> {
  const keys = [...identity.sites.values()].filter(
    (site) => site.subject?.position === "type" && identity.hasMember(site),
  );
  const unbound = open.filter(
    (site) => site.form === "access" && !identity.hasMember(site) && !identity.definitions.get(site)?.length,
  );
  if (keys.length === 0 || unbound.length === 0) return;
  const { overlay } = new AlteredTexts(
    ctx,
    keys.map((site) => hidden(site, identity)),
  );
  const answers = await ctx.servers.locateAll(
    "textDocument/definition",
    unbound.map((site) => ctx.at(site)),
    { overlay },
  );
  for (const [index, site] of unbound.entries()) {
    const answer = answers[index];
    if (answer?.state === "answered" && answer.value.length > 0) identity.bindSubject(site, answer.value);
  }
}

/** A string or a key that becomes an error once the member is gone was typed by it, as through `keyof`. */
export async function linkTypedKeys(identity: Identity, open: ScriptSite[], ctx: Context): Promise<void> {
  const isUnbound = (site: ScriptSite) => site.form === "access" && !identity.definitions.get(site)?.length;
  const candidates = open.filter(
    (site) =>
      !identity.hasMember(site) &&
      site.purpose !== "prose" &&
      (site.form === "string" || site.body?.kind === "literal" || isUnbound(site)),
  );
  const files = groupBy(
    candidates.filter(({ path }) => !isJavaScript(path)),
    ({ path }) => path,
  );
  if (files.size === 0) return;
  const { overlay } = new AlteredTexts(
    ctx,
    identity.declaring.flatMap((site) => (site.body ? hidden(site, identity) : [])),
  );
  const [before, after] = [await errorsIn(ctx, [...files.keys()], {}), await errorsIn(ctx, [...files.keys()], overlay)];
  for (const [file, own] of files) {
    const source = ctx.source(file);
    const old = new Set(before.get(file)?.map(({ range }) => source.offsetAt(range.start)));
    for (const { range, message } of after.get(file) ?? []) {
      const [start, end] = [source.offsetAt(range.start), source.offsetAt(range.end)];
      if (old.has(start)) continue;
      const exact = own.filter(
        ({ offset }) => offset - start <= 1 && start <= offset && end <= offset + identity.name.length + 1,
      );
      const named = own.filter(
        ({ form, line }) => form === "string" && range.start.line <= line && line <= range.end.line,
      );
      // A key is also the place of an error about its value.
      if (!message.includes(`'${identity.name}'`) && !message.includes(`"${identity.name}"`)) continue;
      const meant =
        exact.length > 0 ? exact : named.length === 1 && message.includes(`'"${identity.name}"'`) ? named : [];
      for (const site of meant) identity.addMember(site);
    }
  }
}

/**
 * Types are structural, so a member of one type is a member of any other that its objects are assigned to. Each
 * declaration of the name is given a type of its own, and the errors then say which of them meet. Returns the
 * namesakes that were seen to meet another type only.
 */
export async function linkFlows(
  identity: Identity,
  { rule }: Account,
  open: ScriptSite[],
  ctx: Context,
): Promise<Set<ScriptSite>> {
  const { name } = identity;
  const canMark = ({ body, path }: ScriptSite) =>
    body && body.kind !== "enum" && !(isJavaScript(path) && body.kind === "class");
  const ours = identity.declaring.filter(canMark);
  const others = open.filter((site) => canMark(site) && !identity.hasMember(site) && site.body?.reach !== "local");
  const [first] = ours;
  if (!first || name.startsWith("#")) return new Set();
  const marked = [...ours, ...others];
  const markers = marked.map((site, index) => marker(site, name, Math.max(0, index - ours.length + 1)));
  const texts = new AlteredTexts(ctx, [
    ...marked.map((site) => hidden(site, identity)),
    ...uniqueBy(markers, ({ path, start }) => `${path} ${start}`),
  ]);
  const changes = Object.entries(texts.overlay).map(([path, after]) => ({
    path,
    before: ctx.source(path).text,
    after: after ?? "",
  }));
  const files = new Set([
    ...changes.map(({ path }) => path),
    ...[...identity.sites.values()].map(({ path }) => path),
    ...(await ctx.impact.dependents(changes)),
  ]);
  const siteOf = (index: string) => (index === "0" ? first : others[Number(index) - 1]);
  const met = new Set<ScriptSite>();
  for (const [path, errors] of await errorsIn(ctx, [...files], texts.overlay))
    for (const { message, code, range } of errors) {
      const lines = message.split("\n");
      const clash = lines.findLastIndex((line) => line.includes(`Types of property '${name}' are incompatible`));
      const [, from = "", to = ""] = /Type '(.*)' is not \w+ to type '(.*)'/.exec(lines[clash + 1] ?? "") ?? [];
      const sitesOf = (type: string) =>
        [...type.matchAll(/"hsp-(\d+)"/g)].flatMap(([, index = ""]) => siteOf(index) ?? []);
      const [sources, targets] = [sitesOf(from), sitesOf(to)];
      if (clash < 0 || sources.length === 0) continue;
      if (targets.length === 0 && sources.includes(first))
        rule(texts.original({ path, ...range.start }), {
          is: "risk",
          cause: `the object is passed as a library's type, which has its own ${name}`,
        });
      for (const source of sources)
        for (const target of targets) {
          met.add(source).add(target);
          if (String(code) !== NO_OVERLOAD_MATCHES) identity.joinMembers(source, target);
          else if ([source, target].includes(first))
            identity.suspects.set(
              source === first ? target : source,
              "its object may be passed as one that has the member",
            );
        }
    }
  return met;
}

/** The name gives way to one of the same length, so that nothing shifts. */
function hidden({ path, offset }: ScriptSite, { name }: Identity): Change {
  return { path, start: offset, end: offset + name.length, text: "$".repeat(name.length) };
}

function marker({ path, body }: ScriptSite, name: string, index: number): Change {
  const type = `"hsp-${index}"`;
  const value = isJavaScript(path) ? `/** @type {${type}} */ (${type})` : `${type} as const`;
  const text =
    body?.kind === "literal" ? `${name}: ${value}, ` : `${body?.isStatic ? "static " : ""}${name}?: ${type}; `;
  return { path, start: body?.gap ?? 0, end: body?.gap ?? 0, text };
}

async function errorsIn(ctx: Context, files: string[], overlay: Overlay): Promise<Map<string, Finding[]>> {
  const reports = await ctx.diagnose(
    files.filter((file) => ctx.files.route(file)?.grammar?.name === "typescript"),
    overlay,
    { linters: false },
  );
  // Silence counts as evidence here, so it must be a compiler's.
  for (const { gaps, basis, failure } of reports)
    if (failure || basis !== "server") for (const gap of gaps) ctx.incomplete(gap);
  return new Map(reports.map(({ path, findings }) => [path, findings.filter((one) => severityOf(one) === 1)]));
}

/** Files with changes made, and the way between their places and those on disk. */
class AlteredTexts {
  readonly overlay: Overlay = {};
  private readonly files = new Map<string, { source: Source; changes: Change[]; undo: Splice[] }>();

  constructor(
    private readonly ctx: Context,
    all: Change[],
  ) {
    for (const [path, changes] of groupBy(all, (change) => change.path)) {
      changes.sort((a, b) => a.start - b.start || a.end - b.end);
      const { text } = ctx.source(path);
      const source = new Source(path, spliced(text, changes));
      this.files.set(path, { source, changes, undo: inverted(text, changes) });
      this.overlay[path] = source.text;
    }
  }

  /** A place in the text that a change puts in. */
  placeIn(change: Change, column: number): Place {
    const { source = this.ctx.source(change.path), changes = [], undo = [] } = this.files.get(change.path) ?? {};
    return { path: change.path, ...source.positionAt((undo[changes.indexOf(change)]?.start ?? 0) + column) };
  }

  original(place: Place): Place {
    const file = this.files.get(place.path);
    if (!file) return place;
    const offset = file.source.offsetAt(place);
    const shift = file.undo.reduce(
      (sum, { start, end, text }) => sum + (end <= offset ? text.length - (end - start) : 0),
      0,
    );
    return { path: place.path, ...this.ctx.source(place.path).positionAt(offset + shift) };
  }
}
