import { existsSync } from "node:fs";
import { type Context, type Place, remember, type Span } from "../../../core/api/index.ts";
import type { Import, ImportModel, ModuleText, NameUse } from "./model.ts";

/** What a name means in the end: a file's top-level name, or without a name the module. A library is its specifier. */
export interface NameOrigin {
  module: string;
  name?: string;
}

/** One step of `a.b.c` that looks a name up in a module. */
export interface MemberLookup {
  module: string;
  /** Which of the use's members it is. At their count, the module itself is the value. */
  index: number;
}

/** The project's modules with their imports resolved, read as they are needed. */
export class ModuleGraph {
  private readonly modules = new Map<string, Promise<ModuleText | undefined>>();

  constructor(
    readonly ctx: Context,
    readonly model: ImportModel,
    /** Texts that stand in for those on disk, and the graph that has the other files. */
    private readonly changed?: { texts: Map<string, string>; base: ModuleGraph; like: ModuleText },
  ) {}

  /** Nothing for a file of another language. */
  module(file: string): Promise<ModuleText | undefined> {
    const { changed } = this;
    if (changed && !changed.texts.has(file)) return changed.base.module(file);
    return remember(this.modules, file, () => {
      const isOwn = !this.ctx.files.isLibrary(file);
      const text = changed?.texts.get(file) ?? (isOwn ? this.ctx.files.readable(file)?.text : undefined);
      return this.read(file, text ?? "", changed?.like);
    });
  }

  /** A file that is to be rewritten, and so must be understood. */
  async sound(file: string): Promise<ModuleText> {
    const module = await this.module(this.ctx.source(file).path);
    if (module) return module;
    throw this.ctx.error(
      `The declarations of ${this.ctx.display(file)} cannot be read. Edit it by hand.`,
      "unsupported",
    );
  }

  /** Reads the file that code moves to, which may be empty or not exist yet. */
  destination(file: string, source: ModuleText): Promise<ModuleText | undefined> {
    const header = source.header && `${source.header}\n`;
    return remember(this.modules, file, () =>
      this.read(file, existsSync(file) ? this.ctx.source(file).text : header, source),
    );
  }

  async read(file: string, text: string, like?: ModuleText): Promise<ModuleText | undefined> {
    this.ctx.signal.throwIfAborted();
    const module = await this.model.read(file, text, like);
    for (const one of module?.imports ?? []) one.target = await this.model.resolve(one.specifier, file);
    return module;
  }

  place(module: ModuleText, { start }: Pick<Span, "start">): Place {
    return { path: module.file, ...this.ctx.source(module.file).positionAt(start) };
  }

  /** What a top-level name means in a file. Nothing for a global, or what a library's star import may bring. */
  async meaning(module: ModuleText, name: string, seen = new Set<string>()): Promise<NameOrigin | undefined> {
    if (declarationsOf(module, name).length > 0) return { module: module.file, name };
    const one = importsOf(module, name).at(-1);
    if (one) return this.origin(one, seen);
    return this.model.exportsAll ? (await this.starFor(module, name, seen))?.origin : undefined;
  }

  async origin(one: Import, seen = new Set<string>()): Promise<NameOrigin> {
    const bound = one.binds && ((await this.model.resolve(one.binds, one.file)) ?? one.binds);
    const module = bound || (one.target ?? one.specifier.replace(/^node:/, ""));
    if (one.kind !== "name") return { module };
    return (one.target && (await this.member(one.target, one.name, seen))) || { module, name: one.name };
  }

  /** What a module offers under a name. */
  async member(file: string, name: string, seen = new Set<string>()): Promise<NameOrigin | undefined> {
    const module = seen.size < seen.add(`${file}\0${name}`).size ? await this.module(file) : undefined;
    const local = this.model.exportsAll ? name : module?.exports.find((one) => one.name === name)?.local;
    const passed = module?.imports.find((one) => one.exported === name);
    const found =
      module &&
      ((local && (await this.meaning(module, local, seen))) ||
        (passed ? await this.origin(passed, seen) : (await this.starFor(module, name, seen))?.origin));
    const inner = found ? undefined : this.model.submodule?.(file, name);
    return inner ? { module: inner } : found;
  }

  /** The star import that brings a name. */
  async starFor(module: ModuleText, name: string, seen = new Set<string>()) {
    for (const star of module.imports.filter(({ kind }) => kind === "star").reverse()) {
      const other = star.target === undefined ? undefined : await this.module(star.target);
      const origin = other && this.starOffers(other, name) && (await this.member(other.file, name, seen));
      if (origin) return { star, origin };
    }
    return undefined;
  }

  starOffers({ exports }: ModuleText, name: string): boolean {
    if (!this.model.exportsAll) return name !== "default";
    return exports.length > 0 ? exports.some((one) => one.name === name) : !name.startsWith("_");
  }

  /** The modules in which a use looks its members up. */
  async lookups({ via: [one], members }: NameUse): Promise<MemberLookup[]> {
    // Only a language with packages passes modules on in a way that is followed. Elsewhere that counts as a use of the value.
    if (!one?.target || (one.kind !== "module" && !this.model.submodule)) return [];
    const found: MemberLookup[] = [];
    let origin: NameOrigin | undefined = await this.origin(one);
    for (let index = 0; origin && origin.name === undefined; index++) {
      found.push({ module: origin.module, index });
      const next = this.model.submodule && members[index];
      const inner = next && one.binds && one.specifier.split(".")[index + 1] === next.name;
      const named: string | undefined = inner ? this.model.submodule?.(origin.module, next.name) : undefined;
      origin = named ? { module: named } : next && (await this.member(origin.module, next.name));
    }
    return found;
  }
}

export function declarationsOf({ statements }: ModuleText, name: string) {
  return statements.filter(({ names }) => names.some((one) => one.name === name));
}

/** The imports that bind a name for the whole file. */
export function importsOf({ imports }: ModuleText, name: string): Import[] {
  return imports.filter((one) => one.local === name && !one.isLazy);
}

export function isSameOrigin(one: NameOrigin | undefined, other: NameOrigin | undefined): boolean {
  return one?.module === other?.module && one?.name === other?.name;
}

/** Whether an inner scope around a place has the name. */
export function isShadowed({ locals }: ModuleText, name: string, at: Span): boolean {
  return locals.some((one) => one.name === name && one.start <= at.start && at.end <= one.end);
}
