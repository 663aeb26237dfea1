/** A failure whose message names the thing, the cause and the next step. */
export class HspError extends Error {
  constructor(
    message: string,
    readonly kind: ErrorKind = "failed",
  ) {
    super(message);
  }
}

export type ErrorKind =
  | "failed"
  /** The caller's arguments are wrong. */
  | "usage"
  /** No server offers the method. This is an answer rather than a fault. */
  | "unsupported"
  /** A server is missing or does not start, so the next one in the chain may answer. */
  | "unavailable"
  /** A process died under a request, so a read may be repeated. */
  | "crashed"
  /** A read ran out of time before this part was done. */
  | "unfinished"
  | "timeout"
  | "cancelled";

export function isKind(error: unknown, ...kinds: ErrorKind[]): error is HspError {
  return error instanceof HspError && kinds.includes(error.kind);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** A cause that is short enough for brackets: a system error's code, or else the message. */
export function causeOf(error: unknown): string {
  return String(codeOf(error) ?? messageOf(error));
}

/** Turns a failure of HSP's own kind into a value. Cancellation and faults in the code still throw. */
export function asFailure(error: unknown): { state: "failed"; error: HspError } {
  if (error instanceof HspError && error.kind !== "cancelled") return { state: "failed", error };
  throw error;
}

/** An error's lines as one. Some end in a command, after which a full stop would be copied along. */
export function oneLine({ message }: Error): string {
  return message.replace(/(\.?)\s*\n\s*/g, (_, stop: string) => `${stop || ";"} `);
}

/** The last few lines of what a program wrote, for a message about its failure. */
export function tailOf({ stdout, stderr }: { stdout: string; stderr: string }, lines: number): string {
  return (stderr.trim() || stdout.trim()).split(/\r?\n/).slice(-lines).join("\n").slice(-2000);
}

/** Something wrong with one file. Everything else still loads. */
export interface Problem {
  file: string;
  line?: number;
  key?: string;
  message: string;
}
