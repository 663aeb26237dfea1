import type { Configuration, Project } from "../../core/api/index.ts";
import { standardLibrary } from "./library.ts";

export function configure(project: Project): Configuration {
  const library = standardLibrary(project);
  if (!library) return {};
  const options = { cargo: { sysrootSrc: library.view } };
  return {
    environment: `standard library ${library.sources}`,
    servers: { "rust-analyzer": { initializationOptions: options, settings: { "rust-analyzer": options } } },
  };
}
