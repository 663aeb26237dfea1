import type { Aliases } from "./aliases.ts";
import type { Layout } from "./layout.ts";

/** What is known about a move while its paths are worked out. */
export interface MoveScene {
  layout: Layout;
  aliases: Aliases;
  /** The files that move. */
  carried: string[];
}

/** A path as it stands in a file, without its quotes. */
export interface PathText {
  start: number;
  text: string;
}

/** A path that was understood. With neither `text` nor `cause` it stays as it is, and still leads to its target. */
export interface PathFinding {
  start: number;
  end: number;
  /** What it becomes. */
  text?: string;
  /** Why it is in doubt. */
  cause?: string;
  /** It leads to its target only once an edited setting is read, or the project is built again. */
  bySetting?: boolean;
}
