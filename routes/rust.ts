import { defineRoute } from "../core/api.ts";

export default defineRoute({
  // rust-analyzer follows `{name}` in a format string only where it can expand the macro.
  isInterpolated: (before, after) => /(?<!\{)\{$/.test(before) && /^[}:]/.test(after),
});
