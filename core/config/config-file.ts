import path from "node:path";
import type { PublicExplorerSync } from "cosmiconfig";
import configSchema from "../../schemas/config.schema.json" with { type: "json" };
import type { Config } from "../api/manifest.ts";
import { messageOf, type Problem } from "../model/errors.ts";
import { isMap } from "../model/merge.ts";
import { readJson } from "../os/disk.ts";
import { locateViolations, readData } from "../os/setup/yaml.ts";
import type { Stamps } from "../os/stamps.ts";
import type { Installation } from "./installation.ts";
import { validator } from "./validation.ts";

export interface ConfigFile {
  file: string;
  /** The keys under which the file holds the config. */
  at: string[];
  config: Config;
}

const DATA = [".yaml", ".yml", ".json"];
export const USER_PLACES = DATA.map((extension) => `config${extension}`);
export const PROJECT_PLACES = [
  ...USER_PLACES.map((name) => path.join(".hsp", name)),
  ...["", ...DATA].map((extension) => `.hsprc${extension}`),
  "package.json",
];

const validate = validator(configSchema);

/** The first config among the places in a folder. A config is data only, so reading an untrusted one runs nothing. */
export function readConfig(
  folder: string,
  places: string[],
  { installation, stamps, problems }: { installation: Installation; stamps: Stamps; problems: Problem[] },
): ConfigFile | undefined {
  const [file, ...others] = places
    .map((place) => path.join(folder, place))
    .filter((one) => stamps.stat(one)?.isFile() && (!isPackage(one) || hasOwnSection(one)));
  if (!file) return undefined;
  for (const other of others)
    problems.push({ file: other, message: `is not read, since ${file} comes first; merge the two` });
  const at = isPackage(file) ? ["hsp"] : [];
  try {
    const config: unknown = explorer(installation, problems).load(file)?.config ?? {};
    const violations = validate(config);
    problems.push(...locateViolations(file, violations, at));
    return { file, at, config: violations.length === 0 ? (config as Config) : {} };
  } catch (error) {
    problems.push({ file, message: `cannot be read: ${messageOf(error)}` });
    return undefined;
  }
}

/** cosmiconfig's own factory would first run `.config/config.js` from the working directory, whoever wrote it. */
function explorer(installation: Installation, problems: Problem[]) {
  const { ExplorerSync } = installation.require("cosmiconfig/dist/ExplorerSync.js") as {
    ExplorerSync: new (options: object) => PublicExplorerSync;
  };
  const load = (file: string) => {
    const read = readData(file);
    if ("problem" in read) return void problems.push(read.problem);
    const own = isPackage(file) && isMap(read.data) ? read.data.hsp : read.data;
    if (!isMap(own) || !("$import" in own)) return read.data;
    problems.push({ file, key: "$import", message: "is not supported; share routes through a pack" });
  };
  return new ExplorerSync({
    moduleName: "hsp",
    loaders: { default: load },
    searchPlaces: [],
    searchStrategy: "none",
    ignoreEmptySearchPlaces: true,
    metaConfigFilePath: null,
    mergeImportArrays: false,
    mergeSearchPlaces: false,
    cache: false,
    transform: (result: unknown) => result,
  });
}

function isPackage(file: string): boolean {
  return path.basename(file) === "package.json";
}

/** A package.json that does not parse is the package manager's to report. */
function hasOwnSection(file: string): boolean {
  return readJson<{ hsp?: unknown }>(file)?.hsp !== undefined;
}
