import { basename, dirname, join, sep } from "node:path";
import { type Context, relativeTo, remember, upwards } from "../../core/api/index.ts";

const ROW_LENGTH = 360;
/** What lies in these tells a newcomer little. */
const MINOR =
  /^(\..*|examples?|samples?|docs?|bench(marks?)?|fixtures|vendor|third_party|locales?|migrations|scripts|static|integrations)$/i;

interface Folder {
  path: string;
  /** The source files at any depth, and how many of them are neither tests nor in a minor folder. */
  size: number;
  weight: number;
  folders: Folder[];
  files: string[];
}

/** What the top folder holds, and then the weightiest below it, for as many rows as fit. */
export function folderRows(
  ctx: Context,
  top: string,
  { sources, others, testCode }: { sources: string[]; others: string[]; testCode: Set<string> },
  room: number,
): string[] {
  const all = new Map<string, Folder>();
  const at = (path: string): Folder =>
    remember(all, path, () => {
      const folder = { path, size: 0, weight: 0, folders: [], files: [] };
      if (path !== top) at(dirname(path)).folders.push(folder);
      return folder;
    });
  for (const file of sources) {
    const above = [...upwards(dirname(file), top)];
    const isMinor = testCode.has(file) || isInMinorFolder(top, file);
    at(dirname(file)).files.push(basename(file));
    for (const folder of above.map(at))
      Object.assign(folder, { size: folder.size + 1, weight: folder.weight + Number(!isMinor) });
  }
  const tops = others.map((file) => file.slice(top.length + 1).replace(/[\\/].*/, "/"));
  at(top).files.push(
    ...new Set(tops.filter((name) => !name.startsWith(".") && !all.has(join(top, name.replace("/", ""))))),
  );

  const rows = new Map<string, string>();
  const open = [at(top)];
  // The rows near the top come first, and the largest folder's depths do not crowd them out.
  const claim = ({ path, weight }: Folder) => weight / 4 ** path.split(sep).length;
  for (let left = room; open.length > 0; ) {
    const [folder] = open.sort((a, b) => claim(b) - claim(a)).splice(0, 1) as [Folder];
    const inner = folder.folders.map(pastLoneFolders).sort((a, b) => b.weight - a.weight || b.size - a.size);
    const names = [...inner.map(({ path, size }) => `${path.slice(folder.path.length + 1)}/ ${size}`), ...folder.files];
    const row = `  ${ctx.display(folder.path)}/ ${folder.size}: ${fitting(names, rows.size < 2 ? 2 * ROW_LENGTH : ROW_LENGTH)}`;
    if (row.length >= left) continue;
    left -= row.length + 1;
    rows.set(folder.path, row);
    open.push(...inner.filter(({ weight }) => weight > 0));
  }
  return [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

export function isInMinorFolder(top: string, file: string): boolean {
  const folders = relativeTo(top, file).split("/").slice(0, -1);
  return folders.some((name) => MINOR.test(name));
}

/** `src/main/java/` holds nothing but the next folder. */
function pastLoneFolders(folder: Folder): Folder {
  const [only, second] = folder.folders;
  return only && !second && folder.files.length === 0 ? pastLoneFolders(only) : folder;
}

export function fitting(names: string[], room: number): string {
  let length = 0;
  const kept = names.filter((name) => {
    length += name.length + 2;
    return length <= room;
  });
  return [...kept, ...(kept.length < names.length ? [`+${names.length - kept.length} more`] : [])].join(", ");
}
