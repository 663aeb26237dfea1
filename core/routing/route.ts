import type { Quirks } from "../model/launch.ts";
import type { Words } from "../model/words.ts";
import type { RouteModule } from "./module.ts";

/** A manifest after its layers are merged. schemas/route.schema.json describes each key. */
export interface Manifest {
  schemaVersion: 1;
  language: string;
  files: Record<string, string>;
  kind?: "code" | "data";
  markers?: string[];
  needsMarker?: boolean;
  root?: "nearest" | "outermost" | "repository";
  priority?: number;
  disabled?: boolean;
  related?: string[];
  wordCharacters?: string;
  overrides?: boolean;
  libraries?: { folders?: string[]; markers?: string[] };
  localBins?: string[];
  buildOutput?: string;
  missingImports?: string[];
  commands?: { build?: string[]; test?: string[] };
  warmup?: { globs?: string[]; onStart?: boolean };
  grammar?: Grammar;
  chain: string[];
  linters?: string[];
  prefer?: Record<string, string>;
  servers: Record<string, ServerEntry>;
}

export interface Grammar {
  name: string;
  byLanguage?: Record<string, string>;
  imports?: string[];
  exportLists?: string[];
}

export interface ServerEntry extends Quirks {
  command: string[];
  bundled?: string[];
  disabled?: boolean;
  install?: { hint: string; run?: string[] };
  versionArgs?: string[];
  when?: { file: string; contains?: string }[];
  runsProjectCode?: boolean;
  env?: Record<string, string>;
  keyEnv?: string[];
}

export interface Route extends Manifest {
  id: string;
  languageOf(file: string): string | undefined;
  words: Words;
  module(): Promise<RouteModule>;
}
