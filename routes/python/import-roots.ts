import path from "node:path";
import { type Context, type Project, upwards } from "../../core/api/index.ts";
import { isFolder } from "../shared/folders.ts";
import { isPackage, rootAbove } from "./modules.ts";
import { sourceRoots } from "./source-roots.ts";

/** The folders that absolute imports in a file, or dotted paths in a notebook or a settings file, are counted from. */
export async function importRoots(ctx: Context, file: string): Promise<string[]> {
  const folder = path.dirname(file);
  // Any file in the folder belongs to the same Python project as a module there would.
  const project = await ctx.files.project(path.join(folder, "__init__.py"));
  const isScript = !isPackage(folder);
  // pytest puts the folder of each conftest.py on the path, and people run scripts and notebooks from further up.
  const outer = isScript ? [...upwards(folder, project.root)].filter((one) => !isPackage(one)) : [];
  return [...new Set([...projectRoots(project), ...outer])];
}

export function projectRoots(project: Project): string[] {
  const tops = [project.nearest, project.root].map((top) => rootAbove(top, isPackage));
  const usual = tops.flatMap((top) => [path.join(top, "src"), top]);
  return [...sourceRoots(project), ...usual.filter((folder) => isFolder(folder) && !isPackage(folder))];
}
