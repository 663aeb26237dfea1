import { readFileSync } from "node:fs";
import path from "node:path";
import type { Variables } from "../../api/index.ts";
import type { Route } from "../../api/route.ts";
import type { HostSetting } from "./files.ts";

export interface InitTarget {
  /** HSP's own folder. */
  root: string;
  /** The words that run `hsp`. */
  hsp: [string, ...string[]];
  /** The project to set up; nothing for all of the user's. */
  project: string | undefined;
  variables: Variables;
  routes: Route[];
}

export interface HostSetup {
  files: Record<string, HostSetting[]>;
  next: string;
}

export function serverOf([command, ...args]: InitTarget["hsp"]) {
  return { command, args: [...args, "mcp"] };
}

export function hookSettings({ hooks }: { hooks: Record<string, object[]> }): HostSetting[] {
  const markOf = (group: unknown) => /"hsp_hook"|hsp\.cjs|hsp-redirect-hook/.exec(JSON.stringify(group))?.[0];
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.map((value) => ({ at: ["hooks", event], value, isOurs: (item: unknown) => markOf(item) === markOf(value) })),
  );
}

/** The text of one of the hook files that HSP ships for hosts. */
export function hooksFile(root: string, name: string): string {
  return readFileSync(path.join(root, "hooks", name), "utf8");
}
