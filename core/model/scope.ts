/** The tree that is watched and searched: a repository or worktree, or a project that is in none. */
export interface Scope {
  root: string;
  libraryFolders: string[];
  libraryMarkers: string[];
  /** Patterns for a line near the end of a compiled copy of a source file. */
  buildOutput: string[];
}
