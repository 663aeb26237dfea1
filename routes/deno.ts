import { defineRoute } from "../core/api/index.ts";
import typescript from "./typescript.ts";

const { refusesName, renamedText, screen, link, linkedFiles, fixDoubts, imports, entries } = typescript;

/** The language is TypeScript's, and so are its rules for names. Deno resolves modules in its own way. */
export default defineRoute({ refusesName, renamedText, screen, link, linkedFiles, fixDoubts, imports, entries });
