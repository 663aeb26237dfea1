import { type Captures, type Context, type Place, remember, Source, type Span } from "../../core/api/index.ts";

const QUERY = "signature";
/** A call that is cut out of other text may hold this many closing parentheses. */
const MAX_PARENTHESES = 60;

/** A node that the query captured, and what its pattern sets. */
export interface Mark extends Span {
  text: string;
  properties: Partial<Record<string, string | null>>;
}

export type Marks = Partial<Record<string, Mark>>;

/** A file, or a piece of one, as its route's `signature.scm` reads it. docs/refactors/signature.md lists the captures. */
export class Code {
  /** What the query sets on `@language`. */
  readonly traits: Mark["properties"];
  private readonly byCapture = new Map<string, Marks[]>();

  /** Offsets count in `source`, where the text that was `parsed` starts at `shift`. */
  constructor(
    readonly source: Source,
    matches: Captures[],
    readonly parsed = source,
    shift = 0,
  ) {
    for (const match of matches) {
      const marks: Marks = {};
      for (const [name, capture] of Object.entries(match)) {
        if (!capture) continue;
        const { text, properties = {} } = capture;
        const start = parsed.offsetAt(capture) + shift;
        marks[name] = { start, end: start + text.length, text, properties };
        remember(this.byCapture, name, () => []).push(marks);
      }
    }
    this.traits = Object.assign({}, ...this.all("language").map(({ properties }) => properties));
  }

  matches(capture: string): Marks[] {
    return this.byCapture.get(capture) ?? [];
  }

  all(capture: string): Mark[] {
    return this.matches(capture).flatMap((match) => match[capture] ?? []);
  }

  inside(capture: string, span: Span): Mark[] {
    return this.all(capture).filter((mark) => holds(span, mark));
  }

  /** The innermost. */
  around(capture: string, span: Span): Mark | undefined {
    return this.all(capture)
      .filter((mark) => holds(mark, span))
      .sort(bySize)[0];
  }

  /** The mark that ends where the span does, as `a.b` and `b` do. */
  endingWith(capture: string, span: Span): Mark | undefined {
    return this.all(capture).find((mark) => mark.end === span.end && mark.start <= span.start);
  }

  /** Whether the grammar has not read the span as code, as in a macro's arguments or a component's markup. */
  isOpaque(span: Span): boolean {
    return (
      this.around("opaque", span) !== undefined || this.parsed.text.slice(span.start, span.end) !== this.textOf(span)
    );
  }

  textOf({ start, end }: Span): string {
    return this.source.text.slice(start, end);
  }

  placeOf({ start }: Pick<Span, "start">): Place {
    return { path: this.source.path, ...this.source.positionAt(start) };
  }
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function bySize(a: Span, b: Span): number {
  return a.end - a.start - (b.end - b.start);
}

/** Reads each file once for one change. */
export class CodeReader {
  private readonly files = new Map<string, Promise<Code | undefined>>();

  constructor(readonly ctx: Context) {}

  /** Nothing for a file whose route has no query. */
  file(path: string): Promise<Code | undefined> {
    return remember(this.files, path, async () => {
      const route = this.ctx.files.route(path);
      const source = route && this.ctx.files.readable(path);
      if (!source) return undefined;
      const scripts = route.grammar ? undefined : (await route.module()).scriptsOf?.(source);
      const matches = await this.ctx.syntax.captures(scripts?.path ?? path, QUERY, scripts?.text);
      return matches && new Code(source, matches, scripts);
    });
  }

  /** Another text for a file. Nothing if it has a syntax error in the span. */
  async draft(path: string, text: string, { start, end }: Span): Promise<Code | undefined> {
    const isSound = await this.ctx.syntax.parse(
      path,
      (root) => root.descendantForIndex(start, end)?.hasError === false,
      text,
    );
    const matches = isSound ? await this.ctx.syntax.captures(path, QUERY, text) : undefined;
    return matches && new Code(new Source(path, text), matches);
  }

  /**
   * The call of a name in text that no grammar reads as code, such as a macro's arguments, a doctest or a component.
   * It is cut out, and read with the grammar of the file `like`.
   */
  async callIn(source: Source, name: Span, like: string): Promise<Code | undefined> {
    if (!/^\s*((::)?<[^()]*>|\?\.)?\(/.test(source.text.slice(name.end, name.end + 200))) return undefined;
    const before = source.text.slice(Math.max(0, name.start - 200), name.start);
    const [qualifier = ""] = /(?:[\p{L}\p{N}_$]*(?:\??(?<!\.)\.|::|->))*$/u.exec(before) ?? [];
    // What a chain starts from, as in `make().total(1)`, only has to be something.
    const head = /^[\p{L}_$]|^$/u.test(qualifier) ? "" : "x";
    const start = name.start - qualifier.length;
    for (let end = name.end, tries = 0; tries < MAX_PARENTHESES; tries++) {
      end = source.text.indexOf(")", end) + 1;
      if (end === 0) break;
      const text = `${head}${source.text.slice(start, end)};\n`;
      if (await this.ctx.syntax.parse(like, (root) => root.hasError, text)) continue;
      const matches = await this.ctx.syntax.captures(like, QUERY, text);
      return matches && new Code(source, matches, new Source(like, text), start - head.length);
    }
    return undefined;
  }

  /** The word at a place. */
  wordAt(place: Place): Span {
    const start = this.ctx.source(place.path).offsetAt(place);
    return { start, end: start + (this.ctx.symbols.nameAt(place)?.length ?? 0) };
  }
}
