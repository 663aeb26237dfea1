import type { Quirks } from "../model/launch.ts";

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
  conventions?: Conventions;
  overrides?: boolean;
  libraries?: { folders?: string[]; markers?: string[] };
  localBins?: string[];
  buildOutput?: string;
  uncheckedCodes?: string[];
  missingImports?: string[];
  followsMissingImports?: string[];
  commands?: { build?: string[]; test?: string[] };
  tests?: TestConventions;
  warmup?: { globs?: string[]; onStart?: boolean };
  grammar?: Grammar;
  tokens?: { comments?: string[]; quotes?: string[]; interpolation?: string; imports?: string };
  chain: string[];
  linters?: string[];
  prefer?: Record<string, string>;
  servers: Record<string, ServerEntry>;
  checkers?: Record<string, Checker>;
  sample?: Sample;
}

export interface Conventions {
  entryNames?: string[];
  declares?: string;
  public?: string;
  main?: string;
  labels?: Record<string, string>;
  bareCall?: string;
  separators?: string[];
  sigils?: string;
  specialMethods?: string;
  constructors?: string[];
  aliasKeyword?: string;
  defaultExport?: string;
  buildFolders?: string[];
}

export interface TestConventions extends Partial<Record<"files" | "support" | "setup", string[]>> {
  contains?: string;
  inline?: { contains: string; when?: { file: string; contains?: string } };
  opaque?: string;
  runners?: { when?: { file: string; contains?: string }; for?: string; command: string; all?: string }[];
}

export interface Grammar {
  name: string;
  file?: string;
  byLanguage?: Record<string, string>;
  lineComment?: string;
  imports?: string[];
  exportLists?: string[];
  declarations?: Record<string, string>;
  looseFor?: string[];
}

/** What servers and checkers have in common. */
export interface Program {
  command: string[];
  bundled?: string[];
  needs?: Record<string, string>;
  disabled?: boolean;
  install?: { hint: string; run?: string[] };
  versionArgs?: string[];
  when?: { file: string; contains?: string }[];
  runsProjectCode?: boolean;
  needsTrust?: boolean;
  withheld?: string;
  untrusted?: Record<string, unknown>;
  env?: Record<string, string>;
}

export interface ServerEntry extends Program, Quirks {
  keyEnv?: string[];
  caveat?: string;
  findsProjects?: boolean;
  unloaded?: string;
  advice?: Record<string, string>;
}

export interface Checker extends Program {
  args?: string[];
  stdinArgs?: string[];
  cwd?: "root" | "nearest";
  pattern: string;
  severity?: "error" | "warning";
  errors?: string;
  exitCodes?: number[];
  checks: "everything" | "project" | "lint" | "syntax";
  unless?: string[];
  timeout?: number;
}

export interface Sample {
  symbol: string;
  files: Record<string, string>;
  added?: Record<string, string>;
  broken?: Record<string, string>;
}

/** Whether a server or checker waits for trust. The two keys mean the same. */
export function needsTrust(entry: Program): boolean {
  return entry.runsProjectCode === true || entry.needsTrust === true;
}

/** schemas/config.schema.json describes each key. */
export interface Config {
  schemaVersion?: 1;
  packs?: string[];
  routes?: Record<string, unknown>;
}

export type Variables = Record<string, string | undefined>;
