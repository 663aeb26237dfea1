import { isMap } from "../model/merge.ts";

/** Fills in each `${name}` that has a value, in every string of the data. Other text is left as it is. */
export function fill<T>(data: T, values: Record<string, () => string>): T {
  if (typeof data === "string")
    return data.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
      Object.hasOwn(values, name) ? (values[name]?.() ?? whole) : whole,
    ) as T;
  if (Array.isArray(data)) return data.map((item: unknown) => fill(item, values)) as T;
  if (!isMap(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, fill(value, values)])) as T;
}
