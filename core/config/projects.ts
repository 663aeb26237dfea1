import { hash } from "node:crypto";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { messageOf, type Problem } from "../model/errors.ts";
import { uniqueBy } from "../model/lists.ts";
import { relativeTo, upwards } from "../model/paths.ts";
import { realPath } from "../os/disk.ts";
import { type Digests, digestTrees } from "../os/setup/digests.ts";
import { locateViolations } from "../os/setup/yaml.ts";
import { Stamps } from "../os/stamps.ts";
import { type ConfigFile, PROJECT_PLACES, readConfig, USER_PLACES } from "./config-file.ts";
import type { Environment } from "./environment.ts";
import type { Installation } from "./installation.ts";
import { hostLayer, type Layer, layerIn, type ManifestSource } from "./layers.ts";
import { Grants, type Trust, UNTRUSTED } from "./trust.ts";

/** Files of agent hosts in which a project can name servers. A grant covers them too. */
const HOST_FILES = [path.join(".pi", "lsp-client.json")];

/** What applies in one project. It stays the same object for as long as none of its files changes. */
export interface ProjectSetup {
  folder: string;
  trust: Trust;
  /** In rising order of precedence. */
  layers: Layer[];
  /** The layers that would apply if the project were trusted; nothing if they are the same. Never run these. */
  offered: Layer[] | undefined;
  /** The names of the layers that are packs of the project's. */
  packs: string[];
  problems: Problem[];
  /** Problems of the project's own config, which matter to answers only once it is trusted. */
  offeredProblems: Problem[];
  /** The files that all this was read from. */
  stamps: Stamps;
  /** What a grant would record. */
  digests(): Digests;
}

/** Manifests that a host makes from its own settings. They lie above all others. */
export type HostManifests = (project: { folder: string; trusted: boolean }) => {
  manifests: ManifestSource[];
  /** Files, existing or not, whose change calls for asking again. */
  files?: string[];
};

interface LayerReader {
  installation: Installation;
  stamps: Stamps;
  problems: Problem[];
}

/** Finds each project's layers and trust. Every look checks the disk, so a change needs no restart. */
export class Projects {
  readonly grants: Grants;
  private readonly builtIn: Layer;
  private readonly known = new LRUCache<string, { setup: ProjectSetup; stamps: Stamps }>({ max: 200 });

  constructor(
    private readonly installation: Installation,
    private readonly environment: Environment,
    private readonly hostManifests?: HostManifests,
  ) {
    this.grants = new Grants(environment.folders.state);
    this.builtIn = layerIn(installation.root, { kind: "built-in" }, new Stamps(), []);
  }

  /** `folder` is a repository, or a project that is in none. */
  at(folder: string): ProjectSetup {
    const known = this.known.get(folder);
    if (known?.stamps.current) return known.setup;
    const stamps = new Stamps();
    const setup = this.load(folder, stamps);
    this.known.set(folder, { setup, stamps });
    return setup;
  }

  private load(folder: string, stamps: Stamps): ProjectSetup {
    const { installation, environment } = this;
    const forUser: LayerReader = { installation, stamps, problems: [] };
    const forProject: LayerReader = { installation, stamps, problems: [] };
    const home = environment.folders.config;
    const user = readLayer("user", home, readConfig(home, USER_PLACES, forUser), forUser);
    const config = readConfig(folder, PROJECT_PLACES, forProject);
    const own = readLayer("project", path.join(folder, ".hsp"), config, forProject);
    const digests = () => ({
      ...digestTrees(
        folder,
        [".hsp", ...HOST_FILES].map((name) => path.join(folder, name)),
        stamps,
        ["node_modules"],
      ),
      ...digestTrees(folder, own.packFolders, stamps, ["node_modules", ".git"]),
      ...(config && { [relativeTo(folder, config.file)]: hash("sha256", JSON.stringify(config.config)) }),
    });
    let trust = UNTRUSTED;
    try {
      trust = this.grants.trustOf(folder, digests, stamps);
    } catch (error) {
      forUser.problems.push({ file: folder, message: `is not trusted. ${messageOf(error)}` });
    }
    const trusted = trust.state === "trusted";
    const fromHost = this.hostManifests?.({ folder, trusted });
    for (const file of fromHost?.files ?? []) stamps.stat(file);
    const host = fromHost ? [hostLayer("host", fromHost.manifests)] : [];
    const packs = uniqueBy([...user.packs, ...own.packs].reverse(), (pack) => pack.name).reverse();
    const all = [this.builtIn, ...packs, user.layer, own.layer, ...host];
    const offers = [...own.packs, own.layer].some(hasContent) || forProject.problems.length > 0;
    return {
      folder,
      trust,
      layers: trusted ? all : [this.builtIn, ...user.packs, user.layer, ...host],
      offered: !trusted && offers ? all : undefined,
      packs: own.packs.map(({ name }) => name),
      problems: [...forUser.problems, ...(trusted ? forProject.problems : [])],
      offeredProblems: trusted ? [] : forProject.problems,
      stamps,
      digests,
    };
  }
}

export function hasContent({ manifests, routeModules, queries, tools, hooks }: Layer): boolean {
  return [manifests, routeModules, queries, tools, hooks].some((files) => files.length > 0);
}

/** A folder's own files with its config's patches on top, and the packs that the config names. */
function readLayer(kind: "user" | "project", folder: string, found: ConfigFile | undefined, reader: LayerReader) {
  const { stamps, problems } = reader;
  const layer = layerIn(folder, { kind }, stamps, problems);
  if (!found) return { layer, packs: [], packFolders: [] };
  const { file, at, config } = found;
  for (const [name, data] of Object.entries(config.routes ?? {}))
    layer.manifests.push({ name, file, data, at: [...at, "routes", name] });
  const base = kind === "user" ? folder : path.dirname(folder);
  const packs = (config.packs ?? []).flatMap((name, index) => {
    const packFolder = findPack(name, base, reader);
    const pack = packFolder && layerIn(packFolder, { kind: "pack", name: `pack ${name}` }, stamps, problems);
    if (pack && hasContent(pack)) return { pack, packFolder };
    const message = packFolder
      ? `${packFolder} has nothing in routes/, tools/ or hooks/; check the name, and the pack's "files"`
      : `${name} is not installed; check the name, or install it with npm in ${base}`;
    problems.push(...locateViolations(file, [{ path: ["packs", String(index)], message }], at));
    return [];
  });
  return { layer, packs: packs.map(({ pack }) => pack), packFolders: packs.map(({ packFolder }) => packFolder) };
}

/** Looks where Node would from the config's folder, then beside HSP itself, which finds a global install. */
function findPack(name: string, base: string, { installation, stamps }: LayerReader): string | undefined {
  const isPath = name.startsWith(".") || path.isAbsolute(name);
  const candidates = isPath
    ? [path.resolve(base, name)]
    : [...upwards(base), ...upwards(installation.root)].map((above) => path.join(above, "node_modules", name));
  const found = candidates.find((candidate) => stamps.stat(candidate)?.isDirectory());
  return found && realPath(found);
}
