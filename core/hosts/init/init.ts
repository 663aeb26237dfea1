import { lstatSync, rmSync } from "node:fs";
import { HspError, messageOf } from "../../model/errors.ts";
import { groupBy, someOf } from "../../model/lists.ts";
import { writeAtomically } from "../../os/atomic-write.ts";
import { readJson, realPath, textOf } from "../../os/disk.ts";
import { stateFile } from "../../runtime/state-files.ts";
import type { Workspace } from "../../session/tool-call.ts";
import { type ConfigFilePlan, entriesIn, planAdding, planRemoving, showAdded } from "./files.ts";
import { type ConfigScope, HOST_NAMES, type HostName, setupOf } from "./hosts.ts";
import type { Vacancies } from "./json-text.ts";
import type { HostSetting } from "./target.ts";

export type InitRequest = ConfigScope & { remove?: boolean };

/** What setting a host up, or taking HSP out of it, would do. */
export interface HostPlan {
  /** The files that would change. */
  changes: ConfigFilePlan[];
  /** Why each of the others would not. */
  unchanged: string[];
  next: string;
}

/** What a config file lacked when HSP's entries came. The file cannot tell an empty list of the user's from one of HSP's. */
interface InitRecord {
  version: 1;
  vacancies: Vacancies;
}

/** It throws if one of the host's files cannot be changed, so that none is. */
export function planHost(workspace: Workspace, host: HostName, request: InitRequest): HostPlan {
  const { files, next } = setupOf(workspace, host, request);
  const wanted = Object.entries(files).map(([usual, settings], index) => {
    const file = (index === 0 && request.file) || usual;
    return { file, settings, user: request.remove ? otherUserOf(workspace, file, host, request) : undefined };
  });
  const plan: HostPlan = { changes: [], unchanged: [], next: request.remove ? "Start the host anew." : next };
  // Two plans for one file would overwrite each other.
  for (const [real, parts] of groupBy(wanted, ({ file }) => realPath(file))) {
    const { file = real, user } = parts[0] ?? {};
    const settings = parts.flatMap(({ settings }) => settings);
    const record = readJson<InitRecord>(recordOf(workspace, file));
    const change = (request.remove ? planRemoving : planAdding)(
      file,
      settings,
      record?.version === 1 ? record.vacancies : {},
    );
    if (change.added.length + change.removed.length === 0)
      plan.unchanged.push(`${file} ${request.remove ? "has none of" : "already has"} HSP's entries.`);
    else if (user) plan.unchanged.push(`${file} stays, since HSP is also set up in ${user}.`);
    else plan.changes.push(change);
  }
  return plan;
}

export function applyPlan(workspace: Workspace, { changes }: HostPlan, { remove }: InitRequest): void {
  for (const { file, text, vacancies } of changes) {
    const record = recordOf(workspace, file);
    try {
      if (!remove) writeAtomically(record, JSON.stringify({ version: 1, vacancies } satisfies InitRecord));
      // A link is the user's, and so is the file that it leads to.
      if (text === undefined && !lstatSync(file).isSymbolicLink()) rmSync(file);
      else writeAtomically(file, text ?? (file.endsWith(".toml") ? "" : "{}\n"), { shared: true, fsync: true });
      if (remove) rmSync(record, { force: true });
    } catch (error) {
      throw new HspError(
        `${file} cannot be written: ${messageOf(error)}. With --dry-run this shows what to do by hand.`,
      );
    }
  }
}

export function describePlan({ changes, unchanged }: HostPlan, done: boolean): string[] {
  const [removes, adds] = done ? ["Removed", "Added"] : ["Would remove", "Would add"];
  const describe = (change: ConfigFilePlan) => {
    const { file, added, removed, text } = change;
    const keys = [
      ...new Set(
        removed.map(({ at }) =>
          at
            .slice(0, 2)
            .filter((key) => typeof key === "string")
            .join("."),
        ),
      ),
    ];
    const what = `${added.length > 0 ? "stale entries " : ""}from ${file}: ${someOf(keys, 12)}`;
    return [
      ...(removed.length > 0 ? [`${removes} ${what}${text === undefined ? ", which is all that it holds" : ""}`] : []),
      ...(added.length > 0 ? [`${adds} to ${file}:\n${showAdded(change)}\n`] : []),
    ];
  };
  return [...changes.flatMap(describe), ...unchanged];
}

/** Another host that reads the same file, and has HSP's entries in its other one. */
function otherUserOf(workspace: Workspace, file: string, host: HostName, { project }: ConfigScope): string | undefined {
  return HOST_NAMES.find((other) => {
    const { files } = setupOf(workspace, other, { project });
    const isSetUp = ([one, settings]: [string, HostSetting[]]) =>
      one !== file && textOf(one).includes("hsp") && entriesIn(one, settings).length > 0;
    return other !== host && file in files && Object.entries(files).some(isSetUp);
  });
}

function recordOf({ setup }: Workspace, file: string): string {
  return stateFile(setup.environment.folders.state, "init", realPath(file));
}
