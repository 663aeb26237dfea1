import { existsSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { type Context, relativeTo, remember, upwards } from "../../core/api/index.ts";
import { isProse } from "../edits/file-kinds.ts";
import { isCodeFile } from "../edits/planned.ts";
import { conventionsOf, type FileConventions } from "./conventions.ts";
import { namesModule, wholeUses } from "./run-time-names.ts";
import type { SpellingIndex } from "./spellings.ts";

/** Tells which modules offer their exports to code that HSP cannot see.  */
export class Exposure {
  private readonly imported = new Map<string, Promise<boolean>>();
  private readonly known = new Map<string, Promise<FileConventions | undefined>>();
  private readonly open = new Map<string, boolean>();

  constructor(
    private readonly ctx: Context,
    private readonly index: SpellingIndex,
  ) {}

  /** Whether any other code imports the file. If none does, a tool or a framework loads it, or nothing. */
  isImported(file: string): Promise<boolean> {
    return remember(this.imported, file, async () => {
      for (const other of this.spellers(file).filter((one) => isCodeFile(this.ctx, one))) {
        const conventions = await this.conventions(other);
        if (!conventions || conventions.all("import").some(({ text }) => namesModule(this.ctx, text, file)))
          return true;
      }
      return false;
    });
  }

  /** Whether all that the file exports is public, or is used in a way that spells no name. */
  async isOpen(file: string, via: string[] = []): Promise<boolean> {
    const isOpen = this.open.get(file) ?? (!via.includes(file) && (await this.findOpening(file, [...via, file])));
    if (isOpen || via.length === 0) this.open.set(file, isOpen);
    return isOpen;
  }

  /** Whether documents, an entry file or a list of exports name it. */
  async isPublished(name: string): Promise<boolean> {
    for (const file of this.index.filesWith(name).keys()) {
      if (isProse(file)) return true;
      const conventions = isCodeFile(this.ctx, file) ? await this.conventions(file) : undefined;
      const spells = (label: string) =>
        conventions?.all(label).some(({ text }) => this.ctx.search.words(file).inText(text).includes(name));
      if (spells("published") || (spells("passed") && (await this.isOpen(file)))) return true;
    }
    return false;
  }

  /** Whether a marker file declares the package around the file a library, and no part of its path in there is private. */
  private isInLibrary(file: string, marker: string): boolean {
    const top = this.ctx.files.checkout(dirname(file));
    const home = [...upwards(dirname(file), top)].find((folder) => existsSync(join(folder, marker)));
    return home !== undefined && !/(^|\/)_/.test(relativeTo(home, file));
  }

  private conventions(file: string): Promise<FileConventions | undefined> {
    return remember(this.known, file, () => conventionsOf(this.ctx, file));
  }

  private async findOpening(file: string, via: string[]): Promise<boolean> {
    const { ctx } = this;
    const own = await this.conventions(file);
    if (ctx.files.route(file)?.conventions?.entryNames?.includes(parse(file).name)) return true;
    if (own?.libraryMarker && this.isInLibrary(file, own.libraryMarker)) return true;
    if (own?.all("loadable").length && !(await this.isImported(file))) return true;
    for (const other of this.spellers(file)) {
      if (!isCodeFile(ctx, other)) {
        if (this.isNamedBy(other, file)) return true;
        continue;
      }
      const conventions = await this.conventions(other);
      const naming = (label: string) =>
        conventions?.all(label).filter(({ text }) => namesModule(this.ctx, text, file)) ?? [];
      if (naming("import.whole").length > 0) return true;
      if (naming("import.star").length > 0 && (await this.isOpen(other, via))) return true;
      if ((await wholeUses(ctx, other, file)).length > 0) return true;
    }
    return false;
  }

  /** Settings name a module by a path, or by a dotted name. Documents count only where they list all its members. */
  private isNamedBy(other: string, file: string): boolean {
    const source = this.ctx.source(other);
    const [name = ""] = this.ctx.impact.moduleNames(file);
    return this.ctx.search.inFile(other, name).some(({ line, character }) => {
      const [before, after] = [source.line(line).slice(0, character), source.line(line).slice(character + name.length)];
      if (isProse(other)) return /(automodule::|^:::)\s+[\w.]*$/.test(before) && after.trim() === "";
      if (before.endsWith(`${basename(dirname(file))}.`)) return !/^[.:]\w/.test(after);
      return /["'/]$/.test(before) && /^(\.\w+)+["']/.test(after);
    });
  }

  private spellers(file: string): string[] {
    const names = this.ctx.impact.moduleNames(file);
    return names.flatMap((name) => [...this.index.filesWith(name).keys()]).filter((other) => other !== file);
  }
}
