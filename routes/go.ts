import { type Configuration, defineRoute } from "../core/api/index.ts";
import { linkByName } from "./go/by-name.ts";
import { settingsFor, variantOf } from "./go/constraints.ts";
import { configure } from "./go/environment.ts";
import { goImports } from "./go/imports.ts";
import { goModules } from "./go/modules/model.ts";
import { move } from "./go/move.ts";
import { screen } from "./go/screen.ts";
import { linkDeclarations } from "./go/twins.ts";

export default defineRoute({
  variantOf,
  configure(project, variant): Configuration {
    const usual = configure(project);
    if (!variant) return usual;
    const settings = { gopls: settingsFor(JSON.parse(variant), project.env.GOFLAGS) };
    return { ...usual, servers: { gopls: { ...usual.servers?.gopls, settings } } };
  },
  screen,
  async link(account, ctx) {
    await linkDeclarations(account, ctx);
    await linkByName(account, ctx);
  },
  linkedFiles: ["*.s"],
  imports: goImports,
  move,
  modules: goModules,
  // Its other commands run the go tool, which downloads modules and writes files.
  onlyEdits: (command) =>
    /^gopls\.(apply_fix|add_import|change_signature|extract_to_new_file|modify_tags)$/.test(command),
});
