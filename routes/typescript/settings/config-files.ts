import { existsSync } from "node:fs";
import path from "node:path";
import { parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import { parse } from "jsonc-parser/lib/esm/main.js";
import { isInside, remember, upwards } from "../../../core/api/index.ts";
import { at, textOf } from "../../shared/project-files.ts";

/** The tsconfig and package.json files of one repository. It reads each once, so one serves one call only. */
export class ConfigFiles {
  private readonly parsed = new Map<string, unknown>();
  private readonly configs = new Map<string, TsConfigJsonResolved | null>();
  private readonly readings = new Map<string, string>();

  constructor(readonly boundary: string) {}

  /** The config that an editor would find for a file in the folder. */
  around(folder: string): string | undefined {
    const candidates = (above: string) => ["tsconfig.json", "jsconfig.json"].map((name) => path.join(above, name));
    return [...upwards(folder, this.boundary)].flatMap(candidates).find(existsSync);
  }

  manifestIn(folder: string): unknown {
    return this.json(path.join(folder, "package.json"));
  }

  /** A file's own data. Nothing if it is missing. */
  json(file: string): unknown {
    return remember(this.parsed, file, () => parse(textOf(file)));
  }

  /** With what it extends. Nothing for a broken one, which the server reports itself. */
  resolved(file: string): TsConfigJsonResolved | null {
    return remember(this.configs, file, () => {
      try {
        return parseTsconfig(file, this.readings);
      } catch {
        return null;
      }
    });
  }

  /** The config that `-p` or a reference means by a file or a folder, if the repository has it. */
  named(from: string, name: string): string[] {
    const target = path.resolve(from, name);
    const file = target.endsWith(".json") ? target : path.join(target, "tsconfig.json");
    return isInside(this.boundary, file) && existsSync(file) ? [file] : [];
  }

  /** The projects that a config refers to in this folder, or above it. */
  referencedNear(file: string, folder: string): string[] {
    const references = at(this.json(file), "references");
    return (Array.isArray(references) ? references : [])
      .flatMap((reference) => this.named(path.dirname(file), String(at(reference, "path"))))
      .filter((other) => isInside(path.dirname(other), folder));
  }

  /** The major version of the TypeScript that is installed for the folder, or else asked for. */
  compilerVersion(folder: string): number | undefined {
    const folders = [...upwards(folder, this.boundary)];
    const versions = [
      ...folders.map((one) => at(this.manifestIn(path.join(one, "node_modules", "typescript")), "version")),
      ...folders.flatMap((one) =>
        ["devDependencies", "dependencies"].map((key) => at(this.manifestIn(one), key, "typescript")),
      ),
    ];
    return versions.map((version) => Number(/^[~^]?(\d+)/.exec(String(version))?.[1])).find(Boolean);
  }
}
