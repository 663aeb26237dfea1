import { defineRoute } from "../core/api/index.ts";
import { configure } from "./rust/environment.ts";

export default defineRoute({
  configure,

  // rust-analyzer follows `{name}` in a format string only where it can expand the macro.
  isInterpolated: (before, after) => /(?<!\{)\{$/.test(before) && /^[}:]/.test(after),
});
