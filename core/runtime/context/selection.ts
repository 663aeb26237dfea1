import path from "node:path";
import type { Selection } from "../../api/files.ts";
import { commaList } from "../../model/lists.ts";
import { patternMatcher, relativeTo } from "../../model/paths.ts";
import { isFolder, statOf } from "../../os/disk.ts";
import { listFiles, resolveFile, resolvePath } from "../../session/file-arguments.ts";
import type { ToolCall } from "../../session/tool-call.ts";

/** The files that `file_path` (files or folders, comma-separated) and `pattern` (globs) select. */
export async function selectFiles(
  call: ToolCall,
  filePath: string | undefined,
  pattern: string | undefined,
): Promise<Selection> {
  const whole = filePath && call.roots.some((root) => statOf(path.resolve(root, filePath)));
  const paths = await Promise.all((whole ? [filePath] : commaList(filePath)).map((input) => resolvePath(call, input)));
  const folders = paths.filter((one) => isFolder(one));
  const named = await Promise.all(paths.filter((one) => !folders.includes(one)).map((file) => resolveFile(call, file)));
  const matches = patternMatcher(pattern);
  const found = await Promise.all(
    (folders.length === 0 && pattern ? [call.root] : folders).map(async (folder) =>
      (await listFiles(call, folder)).filter(
        (file) => !pattern || matches(relativeTo(folder, file), call.display(file), file),
      ),
    ),
  );
  return { named: [...new Set(named)], found: [...new Set(found.flat())].filter((file) => !named.includes(file)) };
}
