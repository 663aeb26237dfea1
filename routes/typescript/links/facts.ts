import { type Context, remember, type Source } from "../../../core/api/index.ts";
import { type ModuleFacts, moduleFacts } from "./module-facts.ts";
import { LexicalScopes } from "./scopes.ts";
import { type ScriptSite, sitesOf } from "./sites.ts";

/** Kept for as long as a file's text is, so that a repeated call parses nothing. */
const SITES = new WeakMap<Source, Map<string, ScriptSite[]>>();
const MODULES = new WeakMap<Source, ModuleFacts>();

/** Empty for a file that is no plain script, such as a Vue component. */
export async function sitesIn(ctx: Context, file: string, name: string): Promise<ScriptSite[]> {
  const source = scriptAt(ctx, file);
  if (!source?.text.includes(name)) return [];
  const known = remember(SITES, source, () => new Map());
  const sites =
    known.get(name) ??
    (await ctx.syntax.parse(file, (root) => sitesOf(source, name, new LexicalScopes(root, source.text))));
  known.set(name, sites);
  return sites;
}

export async function factsOf(ctx: Context, file: string): Promise<ModuleFacts | undefined> {
  const source = scriptAt(ctx, file);
  if (!source) return undefined;
  const facts =
    MODULES.get(source) ?? (await ctx.syntax.parse(file, (root) => moduleFacts(new LexicalScopes(root, source.text))));
  MODULES.set(source, facts);
  return facts;
}

export function scriptAt(ctx: Context, file: string): Source | undefined {
  const isScript = ctx.files.route(file)?.grammar?.name === "typescript" && !/\.(vue|svelte|astro)$/.test(file);
  return isScript && !ctx.files.isLibrary(file) ? ctx.files.readable(file) : undefined;
}

export function isBundle(file: string, ctx: Context): boolean {
  return /((^|\/)dist\/.*|[.-](min|bundle))\.[cm]?js$/.test(ctx.display(file));
}

export function isJavaScript(file: string): boolean {
  return !/\.[cm]?tsx?$/.test(file);
}
