import type { Position, Range } from "vscode-languageserver-protocol";

/** A position in a file: an absolute real path, and a zero-based line and UTF-16 column. */
export interface Place extends Position {
  path: string;
}

export function placeKey(place: Place): string {
  return `${place.path}:${place.line}:${place.character}`;
}

export function positionOf({ line, character }: Position): Position {
  return { line, character };
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

export function comparePlaces(a: Place, b: Place): number {
  return a.path === b.path ? comparePositions(a, b) : a.path < b.path ? -1 : 1;
}

export function samePlace(a: Place, b: Place): boolean {
  return a.line === b.line && a.character === b.character && a.path === b.path;
}

export function contains(range: Range, position: Position): boolean {
  return comparePositions(range.start, position) <= 0 && comparePositions(position, range.end) < 0;
}

/** A place that a server gave. */
export interface ServerPlace extends Place {
  end: Position;
  /** The enclosing symbol, from servers that name it. */
  container?: string;
}
