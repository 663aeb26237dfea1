import path from "node:path";
import { type Configuration, type Project, upwards } from "../../../core/api/index.ts";
import { checkedConfigs } from "./check-scripts.ts";
import { compatibleText, removedOptions } from "./compatibility.ts";
import { ConfigFiles } from "./config-files.ts";

export const CLASSIC = "typescript-language-server";

/**
 * TypeScript 7 looks for this file before `tsconfig.json`, and then tries its references level by level. It is never
 * on disk. typescript.yaml gives the server the name.
 */
const FIRST_CHOICE = "tsconfig.hsp.json";
const SECOND_CHOICE = "tsconfig.hsp-nearest.json";

/** Has each file checked under the tsconfig of the project's own type check, read as the project's own compiler reads it. */
export function configure({ nearest, boundary }: Project): Configuration {
  const configs = new ConfigFiles(boundary);
  const folders = [...upwards(nearest, boundary)];
  const own = configs.around(nearest);
  const checked = checkedConfigs(configs, nearest);
  const above = folders.slice(1).map((folder) => ({ folder, hasChoice: checkedConfigs(configs, folder).length > 0 }));
  // A choice that was made for a folder further up would hold here too.
  const hasChoice = checked.length > 0 || above.some((one) => one.hasChoice);
  const solution = (paths: string[]) =>
    hasChoice ? JSON.stringify({ files: [], references: paths.map((path) => ({ path })) }) : "";
  const used = [...checked, ...(own ? [own] : [])];
  const second = path.join(nearest, SECOND_CHOICE);
  const shownFiles = Object.fromEntries([
    ...used
      .flatMap((one) => [...configs.referencedNear(one, nearest), one])
      .map((one) => [one, compatibleText(configs, one)]),
    ...above.flatMap(({ folder, hasChoice }) => (hasChoice ? [] : [[path.join(folder, FIRST_CHOICE), ""]])),
    [second, solution(own ? [own] : [])],
    [path.join(nearest, FIRST_CHOICE), solution([...checked, second])],
  ]);

  const servers = { tsc: { shownFiles } };
  const [file = ""] = used;
  const options = configs.resolved(file)?.compilerOptions ?? {};
  const removed = removedOptions(options);
  if (removed.length === 0) return { servers };
  const reason = `TypeScript 7 no longer honours ${removed.join(", ")} in ${path.relative(boundary, file)}`;
  const caveat = `${reason}, so its errors can differ from the project's own compiler. Install ${CLASSIC} and typescript@5, and HSP uses them here`;
  return {
    servers,
    prefer: { "textDocument/diagnostic": CLASSIC },
    caveats: { tsc: { "textDocument/diagnostic": caveat } },
  };
}
