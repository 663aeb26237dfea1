import { existsSync } from "node:fs";
import path from "node:path";
import { afterMoves, isInside, type Move, relativeTo, remember, reversed, upwards } from "../../../core/api/index.ts";
import { isFolder } from "../../shared/folders.ts";
import { type CompilerSettings, compilerSettingsIn } from "./compiler-settings.ts";
import { type KindOf, type Lookup, resolved, spellings } from "./resolution.ts";

/** Where a path has to lead after the moves. */
export interface Relocation {
  /** Absolute, and in the old path's style. Nothing if the file is no longer built into the folder that it names. */
  named: string | undefined;
  /** It names build output that does not exist until the next build. */
  unbuilt?: boolean;
}

/** The files before and after some moves. */
export class Layout {
  movesBuildOutput = false;
  private readonly kinds = new Map<string, "file" | "folder" | "none">();
  private readonly settings = new Map<string, CompilerSettings[]>();
  private readonly back: Move[];

  constructor(
    readonly moves: Move[],
    readonly checkout: string,
  ) {
    this.back = reversed(moves);
  }

  readonly before: KindOf = (file) => {
    const kind = remember(this.kinds, file, () => (isFolder(file) ? "folder" : existsSync(file) ? "file" : "none"));
    return kind === "none" ? undefined : kind;
  };

  readonly after: KindOf = (file) => {
    if (this.origin(file) !== file) return this.before(this.origin(file));
    if (this.moves.some(({ to }) => isInside(file, to))) return "folder";
    return this.moved(file) === file ? this.before(file) : undefined;
  };

  moved(file: string): string {
    return afterMoves(this.moves, file);
  }

  origin(file: string): string {
    return afterMoves(this.back, file);
  }

  /** Nothing for a path that leads nowhere today. */
  relocate(named: string, lookup: Lookup): Relocation | undefined {
    const built = lookup === "style" ? undefined : this.relocateOutput(named);
    if (built) return built;
    const spelled = this.respell(named, lookup);
    return spelled ? { named: spelled } : undefined;
  }

  isCompiled(named: string): boolean {
    return this.relocateOutput(named) !== undefined;
  }

  settingsIn(folder: string): CompilerSettings[] {
    return remember(this.settings, folder, () => compilerSettingsIn(folder));
  }

  private respell(named: string, lookup: Lookup): string | undefined {
    const from = resolved(this.before, named, lookup);
    if (!from) return undefined;
    const to = this.moved(from);
    const ways = [this.moved(named), ...spellings(named, from, to, lookup)];
    return ways.find((way) => resolved(this.after, way, lookup) === to) ?? to;
  }

  /** The compiler's output mirrors its sources, whether or not it has been built. */
  private relocateOutput(named: string): Relocation | undefined {
    if (!isInside(this.checkout, named)) return undefined;
    const outputs = [...upwards(path.dirname(named), this.checkout)].flatMap((folder) =>
      this.settingsIn(folder).flatMap((one) => one.outputs),
    );
    const types = /\.d\.([cm]?)ts$/;
    for (const { folder, sources, typesOnly } of outputs) {
      if (!isInside(folder, named) || named === folder || (typesOnly && !types.test(named))) continue;
      const mirrored = path.join(sources, relativeTo(folder, named));
      // A component's types have its whole name, as in `Card.svelte.d.ts`.
      const isOfComponent = types.test(named) && this.before(mirrored.replace(types, "")) === "file";
      const source = mirrored.replace(types, isOfComponent ? "" : ".$1js");
      const spelled = isInside(folder, source) ? undefined : this.respell(source, "module");
      if (!spelled) continue;
      if (!isInside(this.moved(sources), spelled)) return { named: undefined };
      const output = path.join(this.moved(folder), relativeTo(this.moved(sources), spelled));
      const fresh = isOfComponent
        ? `${output}.d.ts`
        : types.test(named)
          ? output.replace(/\.([cm]?)js$/, ".d.$1ts")
          : output;
      const unbuilt = fresh !== this.moved(named);
      this.movesBuildOutput ||= unbuilt;
      return { named: fresh, unbuilt };
    }
    return undefined;
  }
}
