import { defineRoute } from "../core/api/index.ts";
import { standardLibrary } from "./rust/library.ts";

export default defineRoute({
  configure(project) {
    const library = standardLibrary(project);
    if (!library) return {};
    const options = { cargo: { sysrootSrc: library.view } };
    return {
      environment: `standard library ${library.sources}`,
      servers: { "rust-analyzer": { initializationOptions: options, settings: { "rust-analyzer": options } } },
    };
  },

  // rust-analyzer follows `{name}` in a format string only where it can expand the macro.
  isInterpolated: (before, after) => /(?<!\{)\{$/.test(before) && /^[}:]/.test(after),
});
