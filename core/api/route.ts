import type { Words } from "../model/words.ts";
import type { Manifest } from "./manifest.ts";
import type { RouteRules } from "./route-module.ts";

/** A file that shaped a route. */
export interface Origin {
  layer: string;
  file: string;
  /** The keys that it patched; none for the manifest that began the route. */
  keys: string[];
}

export interface Route extends Manifest {
  id: string;
  origins: Origin[];
  languageOf(file: string): string | undefined;
  words: Words;
  module(): Promise<RouteRules>;
}
