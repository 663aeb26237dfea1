import { defineRoute } from "../core/api/index.ts";
import typescript from "./typescript.ts";

const { refusesName, renamedText, screen, link, linkedFiles, fixDoubts, imports, entries, move } = typescript;

/**
 * The language is TypeScript's, and so are its rules for names and relative paths. The server's own edits for a move
 * leave out the imports of the file that moves.
 */
export default defineRoute({ refusesName, renamedText, screen, link, linkedFiles, fixDoubts, imports, entries, move });
