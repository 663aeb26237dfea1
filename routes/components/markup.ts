import { remember, type Source } from "../../core/api/index.ts";

/** The files that mix markup with scripts. None has a grammar, so they are split by hand and their code is parsed. */
export const COMPONENT = /\.(vue|svelte|astro)$/;

/** A stretch of a component. What lies in none is text. */
export interface Region {
  kind: "script" | "style" | "expression" | "tag" | "attribute" | "value" | "comment" | "unread";
  start: number;
  end: number;
  text: string;
  /** The element whose tag it is in, or whose content it is. */
  element?: Element;
  /** For braces between tags: the element around them. */
  parent?: Element;
  /** The attribute whose value it is, or is in. */
  attribute?: string;
}

export interface Element {
  name: string;
  /** Values without their quotes, and empty where there is none. */
  attributes: Map<string, string>;
  parent?: Element;
}

const regions = new WeakMap<Source, Region[]>();

/** The regions of a Vue, Svelte, Astro or HTML file. */
export function regionsOf(source: Source): Region[] {
  return remember(regions, source, () => new Scanner(source).scan());
}

/** The innermost region at an offset. Markup in an Astro expression lies inside that expression. */
export function regionAt(source: Source, offset: number): Region | undefined {
  return regionsOf(source).findLast(({ start, end }) => start <= offset && offset < end);
}

const FRONT_MATTER = /^(\s*---)([\s\S]*?\n)---/;
const VUE_DIRECTIVE = /^(v-|[:@#.])/;
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const TAG = /<\/?([\p{L}_$][\p{L}\p{N}_$.:-]*)/uy;
const ATTRIBUTE = /(?:\[[^\]\s]*\]|[^\s=>/"'{]|\/(?!>))+/y;
/** What hides a brace from the count. A quote after a letter is an apostrophe in markup. */
const SKIPPED =
  /(?<![\p{L}\p{N}])(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|`(?:\\[\s\S]|[^`\\])*`|\/\*[\s\S]*?\*\/|(?<=[\s{])\/\/.*|(?<=[(,=]\s*)\/(?:\\.|[^/\\\n>])+\//uy;

class Scanner {
  private readonly found: Region[] = [];
  private readonly text: string;
  private readonly language: string;
  private at = 0;
  private open: Element | undefined;

  constructor({ path, text }: Source) {
    this.text = text;
    this.language = COMPONENT.exec(path)?.[1] ?? "html";
  }

  scan(): Region[] {
    const { text, language } = this;
    const [whole, fence = "", code = ""] = (language === "astro" && FRONT_MATTER.exec(text)) || [];
    if (whole) this.add("script", fence.length, fence.length + code.length, whole.length);
    while (this.at < text.length) {
      const { at } = this;
      if (text.startsWith("<!--", at)) this.add("comment", at, this.indexOf("-->", at));
      else if (this.peek(TAG)) this.tag();
      else if (language === "vue" && text.startsWith("{{", at))
        this.add("expression", at + 2, this.indexOf("}}", at), undefined, { element: this.open });
      else if (this.isBrace()) this.block();
      else this.at++;
    }
    return this.found;
  }

  /** A Svelte block holds what follows it, as an element does. */
  private block(): void {
    const { text } = this.braces({ parent: this.open });
    if (text.startsWith("#")) this.open = { name: "#", attributes: new Map(), parent: this.open };
    else if (text.startsWith("/") && this.open?.name === "#") this.open = this.open.parent;
  }

  private tag(): void {
    const { text } = this;
    const [opening = "", name = ""] = this.peek(TAG) ?? [];
    const element: Element = { name, attributes: new Map(), parent: this.open };
    const end = this.at + opening.length;
    this.add("tag", end - name.length, end, end, { element });
    if (opening.startsWith("</")) {
      for (let above = this.open; above; above = above.parent) {
        if (above.name !== name) continue;
        this.open = above.parent;
        break;
      }
      return;
    }
    while (this.at < text.length && text[this.at] !== ">") {
      if (this.isBrace()) this.braces({ element });
      else if (this.peek(ATTRIBUTE)) this.attribute(element);
      else this.at++;
    }
    if (text[this.at++ - 1] === "/" || VOID.test(name)) return;
    // Vue's custom blocks, and a template in another language such as Pug.
    const isUnread =
      this.language === "vue" &&
      !this.open &&
      (name !== "template" || (element.attributes.get("lang") ?? "html") !== "html");
    const kind = name === "script" || name === "style" ? name : isUnread ? "unread" : undefined;
    if (kind) this.add(kind, this.at, this.indexOf(`</${name}`, this.at), undefined, { element });
    else this.open = element;
  }

  private attribute(element: Element): void {
    const { text } = this;
    const [name = ""] = this.peek(ATTRIBUTE) ?? [];
    this.add("attribute", this.at, this.at + name.length, undefined, { element });
    element.attributes.set(name, "");
    const [equals, quote] = this.peek(/\s*=\s*(["']?)/y) ?? [];
    if (!equals) return;
    const start = this.at + equals.length;
    const owner = { element, attribute: name };
    const isCode = name === "generic" || name === "generics" || (this.language === "vue" && VUE_DIRECTIVE.test(name));
    const value = this.add(isCode ? "expression" : "value", start, start, start, owner);
    const hasBraces = !isCode && (this.language === "svelte" || !quote);
    while (this.at < text.length && (quote ? text[this.at] !== quote : !this.peek(/[\s>]|\/>/y))) {
      if (hasBraces && this.isBrace()) this.braces(owner);
      else this.at++;
    }
    Object.assign(value, { end: this.at, text: text.slice(start, this.at) });
    element.attributes.set(name, value.text);
    if (quote) this.at++;
  }

  private isBrace(): boolean {
    return this.text[this.at] === "{" && (this.language === "svelte" || this.language === "astro");
  }

  private braces(owner: Pick<Region, "element" | "attribute" | "parent">): Region {
    const start = ++this.at;
    for (let depth = 1; this.at < this.text.length; this.at += this.peek(SKIPPED)?.[0].length ?? 1) {
      depth += { "{": 1, "}": -1 }[this.text.charAt(this.at)] ?? 0;
      if (depth === 0) break;
    }
    return this.add("expression", start, this.at, this.at + 1, owner);
  }

  private add(kind: Region["kind"], start: number, end: number, next = end, owner = {}): Region {
    const region = { kind, start, end, text: this.text.slice(start, end), ...owner };
    this.found.push(region);
    this.at = next;
    return region;
  }

  private peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private indexOf(closing: string, from: number): number {
    const index = this.text.indexOf(closing, from);
    return index < 0 ? this.text.length : index;
  }
}
