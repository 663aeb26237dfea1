import { type Context, remember } from "../../../core/api/index.ts";
import { factsOf, sitesIn } from "./facts.ts";
import { LIBRARY, Resolver } from "./resolver.ts";
import { EXPORTS, type Value } from "./values.ts";

/** An object of the program: its file, a NUL, and which of that file's objects it is. Or one of the three below. */
export type ObjectId = string;
export const FOREIGN: ObjectId = LIBRARY;
export const ANY_OBJECT: ObjectId = "any object";
export const ANY_MODULE: ObjectId = "any module";

const MAX_DEPTH = 16;

/** Follows values from file to file, to tell whose member a name is where no server can. Lives for one call. */
export class Objects {
  readonly resolver: Resolver;
  private readonly ids = new Map<string, ObjectId>();
  private readonly parents = new Map<ObjectId, Promise<ObjectId[]>>();
  private readonly providers = new Map<ObjectId, Promise<ObjectId[]>>();

  constructor(
    private readonly ctx: Context,
    private readonly name: string,
  ) {
    this.resolver = new Resolver(ctx);
  }

  async idOf(file: string, value: Value, depth = 0): Promise<ObjectId> {
    if (depth > MAX_DEPTH) return ANY_OBJECT;
    const key = `${file} ${JSON.stringify(value)}`;
    if (!this.ids.has(key)) this.ids.set(key, await this.identify(file, value, depth + 1));
    return this.ids.get(key) ?? ANY_OBJECT;
  }

  /** Whether the object is what a module exports, other than an instance. */
  async isModule(id: ObjectId): Promise<boolean> {
    return isOwn(id) && !id.endsWith(".prototype") && id === (await this.idOf(fileOf(id), EXPORTS));
  }

  /** The object and all that it takes members from, nearest first. */
  async lineage(id: ObjectId): Promise<ObjectId[]> {
    const all = new Set([id]);
    for (const one of all) for (const parent of await this.parentsOf(one)) all.add(parent);
    return [...all];
  }

  /** Those in an object's lineage that declare the name. */
  providersOf(id: ObjectId): Promise<ObjectId[]> {
    return remember(this.providers, id, async () => {
      const found: ObjectId[] = [];
      for (const one of (await this.lineage(id)).filter(isOwn)) {
        const declaring = (await sitesIn(this.ctx, fileOf(one), this.name)).filter(({ declares }) => declares);
        const ids = await Promise.all(declaring.map(({ path, objects }) => this.idOf(path, objects.at(-1) ?? EXPORTS)));
        if (ids.includes(one)) found.push(one);
      }
      // A module's own export hides one that it passes on, whereas a method overrides the one that it inherits.
      return (await this.isModule(id)) ? found.slice(0, 1) : found;
    });
  }

  /** Whether a name whose value is unknown may hold one of the modules, or one that passes their exports on. */
  async escapes(modules: ObjectId[], files: string[]): Promise<boolean> {
    const holders = new Set(modules.map(fileOf));
    const seen = new Set<string>();
    const hasModule = async (file: string, value: Value) =>
      (await this.lineage(await this.idOf(file, value))).some((one) => modules.includes(one));
    for (const holder of holders) {
      const importers = await this.ctx.search.files(this.ctx.impact.moduleNames(holder), {
        near: holder,
        optional: true,
      });
      for (const file of [holder, ...files, ...importers.flatMap(({ path, ignored }) => (ignored ? [] : path))]) {
        if (seen.has(file)) continue;
        seen.add(file);
        for (const value of (await factsOf(this.ctx, file))?.escaping ?? [])
          if (await hasModule(file, value)) return true;
        if (await hasModule(file, EXPORTS)) holders.add(file);
      }
    }
    return false;
  }

  private async identify(file: string, value: Value, depth: number): Promise<ObjectId> {
    switch (value.is) {
      case "unknown":
        return ANY_OBJECT;
      case "builtin":
        return FOREIGN;
      case "object":
        return `${file}\0${value.offset}`;
      case "exports": {
        const exported =
          /module\.exports|export =/.test(this.ctx.files.readable(file)?.text ?? "") &&
          (await factsOf(this.ctx, file))?.exported;
        const id = exported ? await this.idOf(file, exported, depth) : ANY_OBJECT;
        return isOwn(id) ? id : `${file}\0exports`;
      }
      case "module": {
        const target = value.specifier === undefined ? undefined : await this.resolver.resolve(value.specifier, file);
        return target === LIBRARY ? FOREIGN : target ? this.idOf(target, EXPORTS, depth) : ANY_MODULE;
      }
      default: {
        const of = await this.idOf(file, value.of, depth);
        if (!isOwn(of)) return of === FOREIGN ? FOREIGN : ANY_OBJECT;
        if (value.is === "member") return this.memberOf(of, value.name, depth);
        return value.is === "instance" ? `${of}.prototype` : ANY_OBJECT;
      }
    }
  }

  private async memberOf(object: ObjectId, name: string, depth: number): Promise<ObjectId> {
    const file = fileOf(object);
    const facts = await factsOf(this.ctx, file);
    const values = new Set<ObjectId>();
    for (const member of facts?.members.filter((one) => one.name === name) ?? [])
      if ((await this.idOf(file, member.object, depth)) === object)
        values.add(await this.idOf(file, member.value, depth));
    if (values.size > 0) return values.size === 1 ? ([...values][0] ?? ANY_OBJECT) : ANY_OBJECT;
    // The default import of a CommonJS module is all that it exports.
    if (name === "default") return object;
    for (const { child, parent } of facts?.parents ?? []) {
      const isPassedOn = parent.is === "module" && (await this.idOf(file, child, depth)) === object;
      const id = isPassedOn ? await this.idOf(file, { is: "member", of: parent, name }, depth) : ANY_OBJECT;
      if (isOwn(id)) return id;
    }
    return ANY_OBJECT;
  }

  private parentsOf(id: ObjectId): Promise<ObjectId[]> {
    return remember(this.parents, id, async () => {
      const found: ObjectId[] = [];
      const file = fileOf(id);
      for (const { child, parent } of (isOwn(id) && (await factsOf(this.ctx, file))?.parents) || [])
        if ((await this.idOf(file, child)) === id) found.push(await this.idOf(file, parent));
      return found;
    });
  }
}

/** Whether it is a known object of the workspace. */
export function isOwn(id: ObjectId): boolean {
  return id.includes("\0");
}

export function fileOf(id: ObjectId): string {
  return id.split("\0")[0] ?? id;
}
