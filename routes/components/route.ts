import { defineRoute } from "../../core/api/index.ts";
import scripts from "../typescript.ts";
import { handlerAt, scriptsOf } from "./signature.ts";

const { refusesName, screen, link, linkedFiles, imports, move, companions } = scripts;

/** Vue, Svelte and Astro files hold scripts, and share the rules of those. */
export default defineRoute({
  refusesName,
  screen,
  link,
  linkedFiles,
  imports,
  move,
  companions,
  scriptsOf,
  handlerAt,
  blindToNewFiles: ["svelteserver"],
});
