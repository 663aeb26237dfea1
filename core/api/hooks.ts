/** What happened to one of HSP's own edits. `write` comes before one is applied or undone, and may be denied. */
export interface StageEvent {
  kind: "stage" | "discard" | "write" | "confirm" | "undo";
  /** The stage's id. */
  stage: string;
  /** What it does, such as `rename total to sum`. */
  message: string;
  files: string[];
  symbols: string[];
}
