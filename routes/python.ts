import { defineRoute } from "../core/api/index.ts";
import { configure } from "./python/environment.ts";
import { pythonEntries } from "./python/graph/entries.ts";
import { pythonImports } from "./python/graph/reader.ts";
import { withInactiveCode } from "./python/inactive-code.ts";
import { link, screen } from "./python/links/rules.ts";
import { pythonModules } from "./python/modules/model.ts";
import { KEYWORDS } from "./python/modules.ts";
import { companions, rewriteImports } from "./python/moves/move.ts";

export default defineRoute({
  configure,

  refusesName(newName, { name, kind }) {
    if (KEYWORDS.includes(newName)) return "is a keyword";
    const isSpecial = kind !== "variable" && /^__\w+__$/.test(name);
    return isSpecial ? `cannot replace ${name}, which has a meaning of its own` : undefined;
  },

  withInactiveCode,
  screen,
  link,
  linkedFiles: ["*.ipynb", "pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"],
  namedArguments: true,
  asksNextServer: true,
  // No server rewrites imports for a move between packages.
  move: rewriteImports,
  companions,
  entries: pythonEntries,
  imports: pythonImports,
  modules: pythonModules,
  blindToNewFiles: ["basedpyright", "pyright"],
  onlyEdits: (command) => /^(basedpyright\.organizeimports|ruff\.apply\w+)$/.test(command),
});
