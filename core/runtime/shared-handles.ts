import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { codeOf, HspError } from "../model/errors.ts";
import { readJson } from "../os/disk.ts";
import { type Anchor, type HandleState, Handles, handleText } from "../session/handles.ts";

const FIRST_SHARED = 10_000;
const MAX_SHARED = 2000;

/**
 * A hook that runs as a command cannot know which numbers the agent's MCP connection has given out. So `(d10000)`
 * and up are kept in files, numbered once for all of the user's processes, and every connection and shell can read them.
 */
export class SharedHandles extends Handles {
  private readonly folder: string;
  private nextShared: number | undefined;

  constructor(stateFolder: string, state?: HandleState) {
    super(state);
    this.folder = path.join(stateFolder, "handles");
  }

  /** For a process that ends before its handles are used. */
  static passing(stateFolder: string): SharedHandles {
    const handles = new SharedHandles(stateFolder);
    handles.state.diagnostics.next = FIRST_SHARED;
    return handles;
  }

  override add(kind: keyof HandleState, anchor: Anchor): number {
    if (kind === "symbols" || this.state[kind].next < FIRST_SHARED) return super.add(kind, anchor);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (this.nextShared ??= this.firstFree(); ; ) {
      const number = this.nextShared++;
      try {
        writeFileSync(this.fileOf(number), JSON.stringify({ version: 1, anchor }), { flag: "wx", mode: 0o600 });
        rmSync(this.fileOf(number - MAX_SHARED), { force: true });
        // Between calls, others may give out so many that this one's successor has already been removed again.
        queueMicrotask(() => (this.nextShared = undefined));
        return number;
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
      }
    }
  }

  override get(kind: keyof HandleState, number: number): Anchor {
    if (kind === "symbols" || number < FIRST_SHARED) return super.get(kind, number);
    const saved = readJson<{ version: number; anchor: Anchor }>(this.fileOf(number));
    if (saved?.version === 1) return saved.anchor;
    throw new HspError(`Handle ${handleText(kind, number)} is not known. Give its file and line instead.`, "usage");
  }

  private firstFree(): number {
    return Math.max(FIRST_SHARED - 1, ...readdirSync(this.folder).map((name) => Number.parseInt(name, 10) || 0)) + 1;
  }

  private fileOf(number: number): string {
    return path.join(this.folder, `${number}.json`);
  }
}
