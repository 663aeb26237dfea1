import { defineRoute } from "../core/api/index.ts";
import { companions } from "./typescript/move/companions.ts";
import { rewriteSpecifiers } from "./typescript/move.ts";

export default defineRoute({ blindToNewFiles: ["svelteserver"], move: rewriteSpecifiers, companions });
