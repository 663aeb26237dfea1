import { isInside } from "./paths.ts";

/** A file or a folder, and its new path. Both are absolute. */
export interface Move {
  from: string;
  to: string;
}

/** Where a path lies once the moves, none of which is inside another, are made. */
export function afterMoves(moves: readonly Move[], file: string): string {
  const move = moves.find(({ from }) => isInside(from, file));
  return move ? move.to + file.slice(move.from.length) : file;
}

export function reversed(moves: readonly Move[]): Move[] {
  return moves.map(({ from, to }) => ({ from: to, to: from }));
}
