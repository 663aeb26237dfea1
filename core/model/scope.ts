/** The tree that is watched, searched and edited as one: a checkout or a plain folder, with the repositories nested in it. */
export interface Scope {
  root: string;
  /** The git program. The client finds it, since PATH is the client's. */
  git?: string;
  /** For each route, the names of its folders of installed or built code, and globs for the files that show its projects. */
  libraries: { folders: string[]; signs: string[] }[];
  /** Files that mark a folder of any name as installed or built code. */
  libraryMarkers: string[];
}
