import { remember } from "../../core/api/index.ts";
import type { CodePiece, Statement } from "./statements.ts";

/** How much of one file may run changed code. */
export class FileReach {
  /** Loading the file may, so all that imports it is affected. */
  onLoad = false;
  readonly statements = new Set<Statement>();
  readonly names = new Set<string>();
  /** Names that it no longer has. An import of one fails. */
  readonly lost = new Set<string>();
  /** The names that stand for affected modules. Only their affected members count. */
  readonly modules = new Map<string, Set<FileReach>>();
  /** Set if affected code makes up names on demand: those that the file binds in the usual way. */
  ordinary: Set<string> | undefined;

  constructor(private readonly moduleNames: string[]) {}

  /** It only ever grows. */
  get size(): number {
    const modules = [...this.modules.values()].reduce((sum, { size }) => sum + size, 0);
    return Number(this.onLoad) + this.statements.size + this.names.size + modules;
  }

  addModule(local: string, module: FileReach): void {
    remember(this.modules, local, () => new Set()).add(module);
  }

  /** Binds one of another file's names. */
  take(other: FileReach, name: string, local: string): void {
    if (other.offers(name)) this.names.add(local);
    for (const module of other.modules.get(name) ?? []) this.addModule(local, module);
  }

  isSpelledIn({ words, text }: CodePiece): boolean {
    for (const name of this.names) if (words.has(name)) return true;
    return [...this.modules].some(
      ([local, modules]) =>
        words.has(local) && chainsOf(local, text).some((chain) => [...modules].some((one) => one.isUsedBy(chain))),
    );
  }

  private offers(name: string): boolean {
    return this.names.has(name) || (this.ordinary !== undefined && !this.ordinary.has(name));
  }

  /** A module that is passed on whole may be used in any way. A chain may lead through its packages first. */
  private isUsedBy(chain: string[]): boolean {
    if (chain.length === 0 || chain.includes("__dict__") || this.moduleNames.includes(chain.at(-1) ?? "")) return true;
    return chain.some(
      (name, index) =>
        (index === 0 || this.moduleNames.includes(chain[index - 1] ?? "") ? this.offers(name) : this.names.has(name)) ||
        [...(this.modules.get(name) ?? [])].some((one) => one.isUsedBy(chain.slice(index + 1))),
    );
  }
}

/** For each use of a name, the members that follow it, as in `name.a.b`. */
function chainsOf(name: string, code: string): string[][] {
  const escaped = name.replace(/[$^*+?.()|[\]{}\\]/g, "\\$&");
  const use = new RegExp(`(?<![\\w$"'/-])${escaped}(?![\\w$"'/-])((?:\\s*\\??\\.\\s*[\\w$\\u0080-\\uffff]+)*)`, "g");
  return [...code.matchAll(use)].map(([, chain = ""]) => chain.split(/[\s?.]+/).filter(Boolean));
}
