import type { Call } from "./call.ts";

export interface EditEvent {
  kind: "stage" | "discard" | "confirm" | "undo";
  /** The stage's id. */
  stage: string;
  /** What it does, such as `rename total to sum`. */
  message: string;
  files: string[];
  symbols: string[];
}

/** Tells the bus of a staged or applied edit. It never fails the call. */
export async function announceEdit(_call: Call, _event: EditEvent): Promise<void> {}
