import {
  type Capture,
  type Captures,
  type Context,
  groupBy,
  remember,
  Source,
  type Span,
} from "../../core/api/index.ts";

/** A top-level statement, as the route's `impact` query describes it. docs/queries.md has the captures. */
export interface Statement extends CodePiece {
  /** The names that it binds in its module. */
  names: string[];
  /** Its parts that act while the module loads: they may run what they spell, or store it where others find it. */
  effects: CodePiece[];
  /** The base lists of its classes. */
  bases: CodePiece[];
  has(capture: "import" | "type" | "registry" | "lookup" | "fallback"): boolean;
}

/** A piece of a file, without its comments. */
export interface CodePiece {
  text: string;
  words: Set<string>;
  firstLine: number;
  lastLine: number;
}

const known = new WeakMap<Source, Promise<Statement[] | undefined>>();

/** The statements of a file, or of another text for it. Nothing if its route has no such query. */
export function statementsOf(ctx: Context, file: string, text?: string): Promise<Statement[] | undefined> {
  const onDisk = ctx.files.readable(file);
  const source = onDisk && (text ?? onDisk.text) === onDisk.text ? onDisk : new Source(file, text ?? "");
  return remember(known, source, async () => {
    const matches = await ctx.syntax.captures(file, "impact", source === onDisk ? undefined : source.text);
    return matches && read(ctx, source, matches);
  });
}

function read(ctx: Context, source: Source, matches: Captures[]): Statement[] {
  const byLabel = groupBy(matches.flatMap(Object.entries<Capture | undefined>), ([label]) => label);
  const spanOf = (node: Capture): Span => ({ start: source.offsetAt(node), end: source.offsetAt(node.range.end) });
  const all = (label: string) =>
    (byLabel.get(label) ?? []).flatMap(([, node]) => (node ? spanOf(node) : [])).sort((a, b) => a.start - b.start);
  /** Marks each offset that lies in a node with one of the labels. */
  const covered = (...labels: string[]) => {
    const marks = new Uint8Array(source.text.length);
    for (const { start, end } of labels.flatMap(all)) marks.fill(1, start, end);
    return marks;
  };
  const [deferred, inner] = [covered("deferred"), covered("deferred", "scope")];
  const ignored = all("ignored");
  const words = ctx.search.words(source.path);
  const codeOf = ({ start, end }: Span): CodePiece => {
    const gaps = within(ignored, { start, end });
    const parts = [start, ...gaps.map((gap) => gap.end)].map((from, index) =>
      source.text.slice(from, gaps[index]?.start ?? end),
    );
    const text = parts.join("").replaceAll("\r", "");
    const [firstLine, lastLine] = [source.positionAt(start).line, source.positionAt(end).line];
    return { text, words: new Set(words.inText(text)), firstLine, lastLine };
  };
  const names = all("name").filter(({ start }) => !inner[start]);
  const [effects = [], bases = []] = ["effect", "bases"].map((label) =>
    all(label).filter(({ start }) => !deferred[start]),
  );
  const flags = new Map(["import", "type", "registry", "lookup", "fallback"].map((label) => [label, all(label)]));
  return all("statement").flatMap((span) => {
    const code = codeOf(span);
    // A namespace holds types without being one.
    const fits = (label: string, node: Span) => label !== "type" || node.end >= span.end - 1;
    const own = [...flags].filter(([label, nodes]) => within(nodes, span).some((node) => fits(label, node)));
    const labels = new Set(own.map(([label]) => label));
    if (code.text.trim() === "") return [];
    return {
      ...code,
      names: within(names, span).flatMap((name) => [...codeOf(name).words]),
      effects: within(effects, span).map(codeOf),
      bases: within(bases, span).map(codeOf),
      has: (label) => labels.has(label),
    };
  });
}

function within(spans: Span[], { start, end }: Span): Span[] {
  return spans.filter((span) => start <= span.start && span.end <= end);
}

export function holdsLine({ firstLine, lastLine }: CodePiece, line: number): boolean {
  return firstLine <= line && line <= lastLine;
}
