/** What the launcher knows about the running copy of HSP. */
export interface Installation {
  /** The package's folder, which holds routes/, tools/ and schemas/. */
  root: string;
  version: string;
  /** A hash of the code that runs. */
  build: string;
  /** The Node program that runs HSP's own children, where the host's process is no Node. */
  node?: string;
  /** Loads and resolves HSP's own dependencies. */
  require: NodeJS.Require;
}
