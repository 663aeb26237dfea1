import { messageOf, type Problem } from "../../model/errors.ts";
import { uniqueBy } from "../../model/lists.ts";
import { textOf } from "../../os/disk.ts";
import type { Workspace } from "../../session/tool-call.ts";
import { entriesIn } from "./files.ts";
import { HOST_NAMES, setupOf } from "./hosts.ts";

/** For the doctor: the hosts that have HSP's entries, in the user's config or the project's, and those that do not work. */
export function examineHosts(workspace: Workspace, folder: string): { hosts: HostEntries[]; problems: Problem[] } {
  const files = [undefined, folder].flatMap((project) =>
    HOST_NAMES.flatMap((host) =>
      Object.entries(setupOf(workspace, host, { project }).files).map(([file, settings], index) => {
        return {
          host,
          file,
          settings,
          hasServers: index === 0,
          command: `hsp init ${host}${project ? " --project" : ""}`,
        };
      }),
    ),
  );
  const hosts: HostEntries[] = [];
  const problems: Problem[] = [];
  // A file that does not name HSP is not HSP's to judge.
  for (const { host, file, settings, hasServers, command } of files.filter(({ file }) => /hsp/.test(textOf(file)))) {
    try {
      const entries = entriesIn(file, settings);
      if (hasServers && entries.length > 0) hosts.push({ host, file });
      const { at, stale } = entries.find(({ stale }) => stale) ?? {};
      const message = `is stale: it ${stale}. \`${command}\` renews it, and --remove takes it out`;
      if (at) problems.push({ file, key: at.join("."), message });
    } catch (error) {
      problems.push({
        file,
        message: messageOf(error)
          .replace(`${file} `, "")
          .replace(/\. Nothing was written.*/, ""),
      });
    }
  }
  return { hosts: uniqueBy(hosts, ({ file }) => file), problems: uniqueBy(problems, ({ file }) => file) };
}

export interface HostEntries {
  host: string;
  file: string;
}
