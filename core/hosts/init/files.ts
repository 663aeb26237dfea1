import { readFileSync } from "node:fs";
import { TomlError } from "smol-toml";
import { codeOf, HspError, messageOf } from "../../model/errors.ts";
import { isMap } from "../../model/merge.ts";
import { type ConfigEntry, entriesOf } from "./entries.ts";
import { formatOf } from "./formats.ts";
import type { KeyPath, Vacancies } from "./json-text.ts";
import type { HostSetting } from "./target.ts";

export interface ConfigFilePlan {
  file: string;
  added: { at: KeyPath; value: unknown }[];
  removed: ConfigEntry[];
  /** Nothing if the file is to be deleted. */
  text: string | undefined;
  /** What a later removal must leave in place. */
  vacancies: Vacancies;
}

/**
 * The file with the settings that it lacks, and with stale entries renewed. All else stays byte for byte, a working
 * entry that the user has changed too.
 */
export function planAdding(file: string, settings: HostSetting[], recorded: Vacancies): ConfigFilePlan {
  return withConfig(file, "extended", (config) => {
    const isNew = settings.every((setting) => isFormat(setting) || config.entries(setting).length === 0);
    const vacancies = isNew
      ? config.vacancies(settings)
      : { ...recorded, ...config.vacancies(settings.filter((one) => !isFormat(one))) };
    const plan: ConfigFilePlan = { file, added: [], removed: [], text: "", vacancies };
    for (const setting of settings) {
      const found = config.entries(setting);
      if (found.length > 0 && !found.some(({ stale }) => stale)) continue;
      plan.removed.push(...config.remove(setting, vacancies));
      const added = additions(setting, found[0]?.value);
      for (const { at, value } of added) config.add(at, value);
      if (config.entries(setting).length < added.length) throw new Error("the new entry would not take effect");
      plan.added.push(...added);
    }
    return { ...plan, text: config.text };
  });
}

/** The file without HSP's entries, as it was before they came. */
export function planRemoving(file: string, settings: HostSetting[], vacancies: Vacancies): ConfigFilePlan {
  return withConfig(file, "changed", (config) => {
    const removed = settings.flatMap((setting) => (isFormat(setting) ? [] : config.remove(setting, vacancies)));
    const isLeftOver = ({ at }: HostSetting) =>
      removed.length > 0 && String(config.keys) === at[0] && vacancies[JSON.stringify(at)] === undefined;
    for (const setting of settings.filter(isFormat).filter(isLeftOver)) config.remove(setting, vacancies);
    const text = config.text === "" && vacancies["[]"] === undefined ? undefined : config.text;
    return { file, added: [], removed, text, vacancies };
  });
}

/** HSP's entries in the file. */
export function entriesIn(file: string, settings: HostSetting[]): ConfigEntry[] {
  return withConfig(file, "checked", (config) => settings.flatMap((one) => (isFormat(one) ? [] : config.entries(one))));
}

/** The added entries alone, in the file's own format. */
export function showAdded({ file, added }: ConfigFilePlan): string {
  return added.reduce((text, { at, value }) => formatOf(file).add(text, at, value), "").trim();
}

/** A renewed server keeps what the user has added to it. */
function additions(setting: HostSetting, stale: unknown): ConfigFilePlan["added"] {
  if ("items" in setting) return setting.items.map((value) => ({ at: [...setting.at, -1], value }));
  const { at, value, role } = setting;
  if (role === "unread") return [];
  const isRenewal = isMap(value) && isMap(stale);
  return [{ at, value: isRenewal ? { ...value, ...stale, command: value.command, args: value.args } : value }];
}

function isFormat(setting: HostSetting): boolean {
  return "role" in setting && setting.role === "format";
}

function withConfig<T>(file: string, verb: string, work: (config: ReturnType<typeof openConfig>) => T): T {
  const config = openConfig(file);
  try {
    return work(config);
  } catch (error) {
    const cause = `${messageOf(error).split("\n")[0]}${error instanceof TomlError ? ` on line ${error.line}` : ""}`;
    throw new HspError(`${file} cannot be ${verb}: ${cause}. Nothing was written. Correct it, and run this again.`);
  }
}

/** A config's text in memory. */
function openConfig(file: string) {
  const format = formatOf(file);
  const original = readConfig(file);
  const bom = original?.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = original?.slice(bom.length) ?? "";
  const entries = (setting: HostSetting) => entriesOf(format.read(text), setting);
  return {
    entries,
    get text() {
      return bom + text;
    },
    get keys() {
      return Object.keys(format.read(text) ?? {});
    },
    add(at: KeyPath, value: unknown) {
      text = format.add(text, at, value);
    },
    remove(setting: HostSetting, vacancies: Vacancies) {
      const found = entries(setting);
      for (const { at } of found.toReversed()) text = format.remove(text, at, vacancies);
      if (entries(setting).length > 0)
        throw new Error(`${setting.at.join(".")} is in a form that only you can take out`);
      return found;
    },
    /** With the format's own keys that are there already, since they must stay too. */
    vacancies(settings: HostSetting[]): Vacancies {
      if (original === undefined) return {};
      const present = settings.filter((one) => isFormat(one) && entries(one).length > 0);
      return Object.assign(
        Object.fromEntries(present.map(({ at }) => [JSON.stringify(at), ""])),
        ...settings.map(({ at }) => format.vacancies(text, at)),
      );
    },
  };
}

function readConfig(file: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new HspError(`${file} cannot be read: ${messageOf(error)}. Nothing was written.`);
  }
}
