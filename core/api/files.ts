import type { Place } from "../model/place.ts";
import type { Source } from "../model/source.ts";
import type { Words } from "../model/words.ts";
import type { Route } from "./route.ts";
import type { Configuration, Project } from "./route-module.ts";

export interface Files {
  /** A file or a folder, named as for `Context.file`. */
  resolve(path: string): Promise<string>;
  /** Nothing for a file that is gone, binary or too large, or that git ignores and is not source. */
  readable(file: string): Source | undefined;
  /** False for a library's URI that has no file behind it. */
  isGone(file: string): boolean;
  isFolder(path: string): boolean;
  /** Resolves links in as much of the path as exists. */
  realPath(path: string): string;
  /** The files below a folder that git does not ignore. */
  list(folder: string): Promise<string[]>;
  /** The symbolic links in the tree around a folder. */
  links(folder: string): Promise<string[]>;
  route(file: string): Route | undefined;
  /** Whether files of one route can use the other's symbols. */
  areRelated(one: Route, other: Route): boolean;
  project(file: string): Promise<Project & Pick<Configuration, "environment">>;
  /** The top of the tree around a folder, which takes in submodules and nested repositories, but no other worktree or ignored clone. */
  checkout(folder: string): string;
  /** Whether the file is installed code, or lies outside the workspace. */
  isLibrary(file: string): boolean;
  /** The folders that the agent works in. */
  roots(): string[];
  /** Adds a folder to those, for reading and writing. */
  addRoot(folder: string): void;
}

export interface Selection {
  /** Files that were named one by one. Each is readable and has a route. */
  named: string[];
  /** Files of any kind that lie in a named folder or match the globs. */
  found: string[];
}

/** Text search, always for the files as they are on disk. */
export interface Search {
  /** The source files that spell one of the words. One that cannot be read makes the answer incomplete. */
  files(words: string[], options?: SearchOptions): Promise<FoundFile[]>;
  /** Each place that spells one of the words, in any kind of file in the tree that git does not ignore. */
  everywhere(words: string[], folder: string): Promise<Place[]>;
  inFile(file: string, word: string): Place[];
  /** Finds identifiers as the file's language spells them. */
  words(file: string): Words;
  /** Whether a search that names no file looks at this route's files. */
  covers(route: Route): boolean;
  /** Whether the file is a compiled copy of a source file, which searches leave out. */
  isBuildOutput(file: string): boolean;
  /** For a name that was not found: notes the files without a route that spell it. */
  noteUnrouted(name: string): Promise<void>;
}

export interface SearchOptions {
  /** Only the tree around this file. Default: all that the agent works in. */
  near?: string;
  /** Default: the routes of code. */
  inRoute?(route: Route): boolean;
  /** Any part of a word, in any case. */
  loose?: boolean;
  /** The files only feed a suggestion, so one that cannot be read takes nothing from the answer. */
  optional?: boolean;
}

export interface FoundFile {
  path: string;
  /** Git ignores it, so it may be generated or a stale copy. */
  ignored: boolean;
}
