/** Every choice among the items, the smallest first. */
export function subsetsOf<T>(items: T[]): T[][] {
  const all = Array.from({ length: 2 ** items.length }, (_, bits) =>
    items.filter((_item, index) => bits & (1 << index)),
  );
  return all.sort((a, b) => a.length - b.length);
}
