import type { Configuration } from "../../core/api/index.ts";
import type { RustBuild } from "./conditions.ts";

/** The usual configuration, changed to make another build. */
export function configuredFor({ features, target }: RustBuild, usual: Configuration): Configuration {
  const server = usual.servers?.["rust-analyzer"];
  const { cargo: usualCargo } = (server?.initializationOptions ?? {}) as { cargo?: object };
  const chosen = features && { all: { features: "all" }, none: { noDefaultFeatures: true } }[features];
  // Compiling for another target needs its standard library, which is seldom installed.
  const options = target
    ? { cargo: { ...usualCargo, ...chosen, target, buildScripts: { enable: false } }, checkOnSave: false }
    : { cargo: { ...usualCargo, ...chosen } };
  const entry = { ...server, initializationOptions: options, settings: { "rust-analyzer": options } };
  if (!target) return { ...usual, servers: { "rust-analyzer": entry } };
  const gap = `code for ${target} was analysed but not compiled, which misses unknown names and borrow errors`;
  return {
    ...usual,
    // As in a manifest, null deletes a key.
    servers: { "rust-analyzer": { ...entry, checkOnSave: null as never } },
    caveats: { "rust-analyzer": { "textDocument/diagnostic": gap } },
  };
}
