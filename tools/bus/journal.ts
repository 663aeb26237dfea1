import { appendFileSync, readFileSync, renameSync } from "node:fs";
import { HspError, type System } from "../../core/api/index.ts";
import { type BusEvent, FORMAT_VERSION } from "./events.ts";

const ROTATE_BYTES = 4 * 1024 * 1024;
const NEWLINE = 10;
const LINE_START = `{"version":${FORMAT_VERSION},`;

/** The events on disk, one a line, in the current file and the one before it. Its user holds the lock. */
export class BusJournal {
  private readonly older: string;

  constructor(
    private readonly system: System,
    readonly file: string,
  ) {
    this.older = `${file}.1`;
  }

  /** Differs whenever the current file does. */
  get stamp(): string {
    const stats = this.system.stat(this.file);
    return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(":") : "";
  }

  append(events: BusEvent[]): void {
    if ((this.system.stat(this.file)?.size ?? 0) > ROTATE_BYTES) renameSync(this.file, this.older);
    appendFileSync(this.file, events.map((event) => `${JSON.stringify(event)}\n`).join(""), { mode: 0o600 });
  }

  /** Parses only as far back as it is read. */
  *newestFirst(): Generator<BusEvent> {
    for (const file of [this.file, this.older]) {
      const bytes = this.bytesOf(file);
      for (let end = bytes.length; end > 0; ) {
        const start = bytes.lastIndexOf(NEWLINE, end - 1) + 1;
        const event = parse(file, bytes.toString("utf8", start, end));
        if (event) yield event;
        end = start - 1;
      }
    }
  }

  /** Every event, oldest first. It refuses a file that is no journal, and ends a last line that was cut short. */
  recover(): BusEvent[] {
    const events = [...this.newestFirst()].reverse();
    for (const file of [this.file, this.older]) checkIsJournal(file, this.bytesOf(file));
    if ((this.bytesOf(this.file).at(-1) ?? NEWLINE) !== NEWLINE) appendFileSync(this.file, "\n");
    return events;
  }

  private bytesOf(file: string): Buffer {
    const stats = this.system.stat(file);
    if (stats && !stats.isFile())
      throw new HspError(`${file} is not a regular file. Set HSP_BUS_LOG to a file's path, such as tmp/hsp-bus.jsonl.`);
    return stats ? readFileSync(file) : Buffer.alloc(0);
  }
}

/** Nothing for a line that is no JSON. */
export function parseLine<T>(line: string): Partial<T> | null | undefined {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

export function unknownVersion(file: string, version: unknown): HspError {
  return new HspError(
    `${file} has format version ${JSON.stringify(version)}, and this HSP knows ${FORMAT_VERSION}. Update HSP, or set HSP_BUS_LOG to another path.`,
  );
}

/** Nothing for a damaged line, which costs only itself. */
function parse(file: string, line: string): BusEvent | undefined {
  const event = line === "" ? undefined : parseLine<BusEvent>(line);
  if (event?.version === undefined) return undefined;
  if (event.version !== FORMAT_VERSION) throw unknownVersion(file, event.version);
  const { id, time, agent, kind, message, root, repository, files, symbols, head, ref = "", until = time } = event;
  const whole =
    Number.isSafeInteger(id) &&
    Array.isArray(files) &&
    Array.isArray(symbols) &&
    [agent, kind, message, root, repository, head ?? "", ref, ...files, ...symbols].every(isText) &&
    [time, until].every((moment) => isText(moment) && !Number.isNaN(Date.parse(moment)));
  return whole ? (event as BusEvent) : undefined;
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function checkIsJournal(file: string, bytes: Buffer): void {
  const text = bytes.toString("utf8").trim();
  if (LINE_START.startsWith(text.slice(0, LINE_START.length))) return;
  if (text.split("\n").some((line) => parse(file, line))) return;
  throw new HspError(`${file} is not a bus journal, and was left as it is. Set HSP_BUS_LOG to another path.`);
}
