export const COUNT = 50;
export const LEAST_CLEAN_SHARE = 0.85;

/** Renames of every kind of symbol. Every fifth edit is a move. */
export default function (draw, number) {
  return number % 5 === 0 ? draw.move() : draw.rename();
}
