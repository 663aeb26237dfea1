import { type Context, counted, groupBy, type Place, type Reason } from "../../core/api/index.ts";

/** Leaves room in an answer for its frame and for what follows the rows. */
const ROWS_LENGTH = 15_000;
const UNBOUND = "no server bound it";
const MAX_UNRESOLVED_ROWS = 12;

export interface Page {
  /** The most items, and the argument that raises it. */
  limit: number;
  limitName?: string;
  offset?: number;
  /** What the items are called, in the plural. */
  noun: string;
}

/** Renders items until the limit or the room is used up, and says how to get the rest. Only rendered rows get handles. */
export function paged<T>(
  items: T[],
  { limit, limitName, offset, noun }: Page,
  render: (item: T, previous: T | undefined) => string[],
): string[] {
  const start = offset ?? 0;
  if (start > 0 && start >= items.length) return [`offset ${start} is past the last of ${items.length} ${noun}.`];
  const lines: string[] = [];
  let [end, length] = [start, 0];
  for (; end < Math.min(items.length, start + limit) && length < ROWS_LENGTH; end++) {
    const rendered = render(items[end] as T, end > start ? items[end - 1] : undefined);
    lines.push(...rendered);
    length += rendered.join("\n").length + 1;
  }
  if (end === items.length) return lines;
  const ways = [
    limitName && length < ROWS_LENGTH && `raise ${limitName} to unfold`,
    offset !== undefined && `pass offset ${end}`,
  ].filter(Boolean);
  return [...lines, `... +${items.length - end} more ${noun}; ${ways.join(", or ") || "ask for less at a time"}.`];
}

/** A row, under its file's path if the row before it was in another file. */
export function underFile(
  ctx: Context,
  item: { path: string },
  previous: { path: string } | undefined,
  row: string,
): string[] {
  return item.path === previous?.path ? [`  ${row}`] : [ctx.display(item.path), `  ${row}`];
}

/** Doubts under their causes, with some rows of each. */
export function unresolvedRows(ctx: Context, unresolved: (Place & Partial<Reason>)[]): string[] {
  if (unresolved.length === 0) return [];
  const groups = groupBy(unresolved, ({ cause = UNBOUND }) => cause);
  const rows = [...groups].flatMap(([cause, group]) => {
    const shown = group.slice(0, group[0]?.brief ? 0 : Math.ceil(MAX_UNRESOLVED_ROWS / groups.size));
    const rest = group.slice(shown.length);
    return [
      ...(groups.size > 1 || cause !== UNBOUND ? [` ${cause}`] : []),
      ...shown.map((place) => `  ${ctx.where(place)} ${ctx.excerpt(place)}`),
      ...(rest.length > 0 ? [`  ... +${rest.length} more in ${inFiles(rest)}; a text search lists them.`] : []),
    ];
  });
  return [`unresolved ${unresolved.length}: text matches that no server bound`, ...rows];
}

export function inFiles(places: { path: string }[]): string {
  return counted(new Set(places.map((place) => place.path)).size, "file");
}

/** "None" is said only on whole evidence. */
export function none(ctx: Context, things: string, subject: string, unresolved: Place[] = []): string {
  if (ctx.isIncomplete()) return `Found no ${things} for ${subject} so far; that is not final.`;
  return unresolved.length > 0 ? `No server bound any ${things} for ${subject}.` : `No ${things} for ${subject}.`;
}
