import { existsSync } from "node:fs";
import path from "node:path";
import type { Node } from "web-tree-sitter";
import { type Context, type ModuleSystem, Source, type Span } from "../../../core/api/index.ts";
import { COMPONENT, type Region, regionsOf } from "../../components/markup.ts";
import type { ImportModel, ModuleText, NameUse } from "../../shared/modules/model.ts";
import { readOnce } from "../../shared/modules/read-once.ts";
import { moduleSystem } from "../../shared/modules/system.ts";
import { holds } from "../../shared/modules/text.ts";
import { type ReadOptions, readModule } from "./read.ts";
import { Specifiers, stemOf } from "./specifiers.ts";
import { usesInText } from "./uses.ts";
import { addExports, editImports } from "./write.ts";

const SCRIPT = /\.(d\.)?[cm]?([jt])sx?$/;
/** The reserved words that are likely as names of files. */
const RESERVED =
  /^(case|class|const|default|delete|enum|export|function|import|interface|new|package|private|public|static|switch)$/;

export function scriptModules(_near: string, ctx: Context): ModuleSystem {
  return moduleSystem(ctx, scriptModel(ctx));
}

function scriptModel(ctx: Context): ImportModel {
  const specifiers = new Specifiers(ctx);
  return {
    gap: "\n",
    editImports,
    addExports,
    resolve: (specifier, from) => specifiers.resolve(specifier, from),
    specifier: (from, target, examples) => specifiers.spell(from, target, examples),
    relocated: (one, to) => specifiers.relocated(one, to.file),
    isEntry: (file) => specifiers.isEntry(file),
    stubs: (file) =>
      /\.[cm]?jsx?$/.test(file) ? [`${stemOf(file)}.d${path.extname(file).replace(/jsx?/, "ts")}`] : [],

    async read(file, text, like) {
      const { verbatimModuleSyntax, emitDecoratorMetadata, checkJs } =
        specifiers.configOf(file)?.config.compilerOptions ?? {};
      const options = {
        isModule: like && path.extname(like.file) === path.extname(file) ? like.isLive : specifiers.isModule(file),
        dropsTypeImports: !verbatimModuleSyntax,
        checksScripts: checkJs === true,
        recordsTypes: emitDecoratorMetadata === true,
      };
      if (COMPONENT.test(file)) return readComponent(ctx, file, text, options);
      if (!SCRIPT.test(file)) return undefined;
      const read = () => ctx.syntax.parse(file, (root) => readModule(file, text, text, root, options), text);
      return readOnce(ctx, file, text, JSON.stringify(options), read);
    },

    moduleImport(like, specifier, isTaken) {
      const words =
        stemOf(specifier)
          .replace(/\/index$/, "")
          .split("/")
          .at(-1) ?? "";
      let local = words
        .replace(/[^\p{ID_Continue}$]+(.?)/gu, (_, letter: string) => letter.toUpperCase())
        .replace(/^(?=\d|$)/, "_");
      while (isTaken(local) || RESERVED.test(local)) local += "Module";
      return [
        { kind: "module", form: like.form, specifier, name: "", local, isType: like.isType, beside: like },
        local,
      ];
    },

    prepare(_, destination) {
      if (!existsSync(destination)) specifiers.planned = destination;
      return [];
    },

    refuses(source, destination, code) {
      const [from, to] = [source.file, destination.file].map((file) => SCRIPT.exec(file));
      if (!from || !to) return "code cannot move into or out of a component";
      if (from[1] !== to[1]) return "only one of the two is a declaration file";
      if (
        /(?<![\w$])\$(state|derived|effect)\b/.test(code) &&
        source.file.includes(".svelte.") &&
        !destination.file.includes(".svelte.")
      )
        return `runes only work in a file whose name ends in .svelte${from[0]}`;
      if (from[2] === "t" && to[2] === "j") return "TypeScript cannot go into a JavaScript file";
      return source.isLive === destination.isLive
        ? undefined
        : `it is ${destination.dialect}, and the source is ${source.dialect}`;
    },
  };
}

/** A component's scripts are read as one module, and its markup as further uses of what they import. */
async function readComponent(ctx: Context, file: string, text: string, options: ReadOptions): Promise<ModuleText> {
  const regions = regionsOf(new Source(file, text));
  const blank = text.replace(/[^\r\n]/g, " ");
  const code = regions
    .filter(({ kind }) => kind === "script")
    .reduce((kept, script) => kept + blank.slice(kept.length, script.start) + script.text, "");
  const read = (root: Node) =>
    readModule(file, text, code, root, { ...options, isModule: true, dropsTypeImports: false });
  const module = await ctx.syntax.parse(`${file}.ts`, read, code);
  const known = new Set(module.imports.map(({ local }) => local));
  const inMarkup = regions
    .filter(({ kind }) => kind === "expression" || kind === "tag")
    .flatMap((region) => usesInText(region.text, region.start, known, module.imports, "later"));
  const onLoad = regions.filter((region) => region.kind === "script" && runsOnLoad(file, region));
  const isLater = (span: Span) => !onLoad.some((script) => holds(script, span));
  const uses = module.uses.map(
    (use): NameUse => (use.when === "load" && isLater(use) ? { ...use, when: "later" } : use),
  );
  return { ...module, uses: [...uses, ...inMarkup] };
}

/** A component's other scripts run for each of its instances. */
function runsOnLoad(file: string, { element }: Region): boolean {
  const has = (name: string) => element?.attributes.has(name) === true;
  return file.endsWith(".vue") ? !has("setup") : has("module") || has("context");
}
