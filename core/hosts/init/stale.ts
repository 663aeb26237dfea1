import { messageOf, type Problem } from "../../model/errors.ts";
import { uniqueBy } from "../../model/lists.ts";
import { textOf } from "../../os/disk.ts";
import type { Workspace } from "../../session/tool-call.ts";
import { entriesIn } from "./files.ts";
import { HOST_NAMES, type HostName, setupOf } from "./hosts.ts";
import type { HostSetting } from "./target.ts";

/** For the doctor: the hosts that have HSP's server, in the user's config or the project's, and the entries that do not work. */
export function examineHosts(workspace: Workspace, folder: string) {
  const setups = [undefined, folder].flatMap((project) =>
    HOST_NAMES.map((host) => {
      const command = `hsp init ${host}${project || host === "mcp" ? " --project" : ""}`;
      const { files } = setupOf(workspace, host, { project });
      return Object.entries(files).map(([file, settings]) => ({ host, file, ...examine(file, settings, command) }));
    }),
  );
  // A file that two hosts read counts for the one that is wholly set up.
  const isPartial = (files: { hasEntries: boolean }[]) => Number(files.some(({ hasEntries }) => !hasEntries));
  setups.sort((a, b) => isPartial(a) - isPartial(b));
  const hosts = setups.flatMap(([first]): { host: HostName; file: string }[] =>
    first?.hasEntries ? [{ host: first.host, file: first.file }] : [],
  );
  const problems = setups.flat().flatMap(({ problem }) => problem ?? []);
  return {
    hosts: uniqueBy(hosts, ({ file }) => file),
    problems: uniqueBy(problems, ({ file }) => file).sort((a, b) => a.file.localeCompare(b.file)),
  };
}

function examine(file: string, settings: HostSetting[], command: string): { hasEntries: boolean; problem?: Problem } {
  // A file that does not name HSP is not HSP's to judge.
  if (!textOf(file).includes("hsp")) return { hasEntries: false };
  try {
    const entries = entriesIn(file, settings);
    const { at, stale } = entries.find(({ stale }) => stale) ?? {};
    const message = `is stale: it ${stale}. \`${command}\` renews it, and --remove takes it out`;
    return { hasEntries: entries.length > 0, problem: at && { file, key: at.join("."), message } };
  } catch (error) {
    const message = messageOf(error).replace(`${file} `, "").replace(" Nothing was written.", "");
    return { hasEntries: false, problem: { file, message } };
  }
}
