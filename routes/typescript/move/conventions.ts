import path from "node:path";
import { type Context, type Doubt, relativeTo, upwards } from "../../../core/api/index.ts";
import { regionsOf } from "../../components/markup.ts";
import { kebabCase, pascalCase } from "../../components/names.ts";
import type { Layout } from "./layout.ts";
import type { MoveScene } from "./scene.ts";

/** By the name of a framework's configuration file: the files that it finds by where they lie. */
const FOUND_BY_PLACE = {
  svelte: /^src\/(routes\/(.*\/)?\+[^/]*|params\/.*|(hooks|service-worker)[^/]*|(app|error)\.html)$/,
  astro: /^src\/(pages\/(?!(.*\/)?_).*|(middleware|content\.config|content\/config)\.\w+)$/,
  nuxt: /^(app\/|src\/)?((pages|layouts|middleware|plugins|server|composables|utils)\/.*|(app|error)\.vue)$/,
  next: /^(src\/)?(pages\/.*|app\/(.*\/)?(page|layout|route|loading|error|not-found|template|default)\.\w+|middleware\.\w+)$/,
};

/** What breaks although no path spells it, because a framework goes by a file's place or name. */
export async function conventionDoubts(ctx: Context, { layout, carried }: MoveScene): Promise<Doubt[]> {
  const cause = "the framework finds this file by its path, so its URL or role changes";
  const placed = carried.filter((file) => isFoundByPlace(layout, file) && ctx.files.readable(file));
  const tags = await Promise.all(
    carried.filter((file) => file.endsWith(".vue")).map((file) => tagsNamedAfter(ctx, layout, file)),
  );
  const doubts = placed.map((file) => ({ path: file, line: 0, character: 0, cause }));
  return [...doubts, ...tags.flat(), ...movedSvelteLibraries(layout, carried)];
}

/** No setting spells the target of `$lib`, so none is rewritten when it moves. */
function movedSvelteLibraries(layout: Layout, carried: string[]): Doubt[] {
  const folders = new Set(carried.flatMap((file) => [...upwards(path.dirname(file), layout.checkout)]));
  const cause = "SvelteKit takes `$lib` to be src/lib, unless `kit.files.lib` is set to the new place";
  return [...folders].flatMap((folder) => {
    const [config, library] = [configIn(layout, folder, "svelte"), path.join(folder, "src", "lib")];
    const isLost = layout.before(library) && layout.moved(library) !== path.join(layout.moved(folder), "src", "lib");
    return config && isLost ? { path: config, line: 0, character: 0, cause } : [];
  });
}

function configIn(layout: Layout, folder: string, framework: string): string | undefined {
  return ["js", "mjs", "ts"].map((one) => path.join(folder, `${framework}.config.${one}`)).find(layout.before);
}

function isFoundByPlace(layout: Layout, file: string): boolean {
  return [...upwards(path.dirname(file), layout.checkout)].some((folder) => {
    const [before, after] = [relativeTo(folder, file), relativeTo(layout.moved(folder), layout.moved(file))];
    const isSame = before.replace(/\.[jt]sx?$/, "") === after.replace(/\.[jt]sx?$/, "");
    return (
      !isSame &&
      Object.entries(FOUND_BY_PLACE).some(([name, files]) => files.test(before) && configIn(layout, folder, name))
    );
  });
}

/** A Vue component can be used by its file's name with no import: in itself, or where a plugin imports it. */
async function tagsNamedAfter(ctx: Context, layout: Layout, file: string): Promise<Doubt[]> {
  const [name = "", fresh = ""] = [file, layout.moved(file)].map((one) => pascalCase(path.parse(one).name));
  if (name === fresh) return [];
  const hits = await ctx.search.everywhere([name, kebabCase(name)], layout.checkout);
  return [...new Set(hits.map((hit) => hit.path))]
    .filter((one) => one.endsWith(".vue"))
    .flatMap((user) => {
      const source = ctx.source(user);
      const regions = regionsOf(source);
      const isDeclared = ctx.search.inFile(user, name).some((hit) => {
        const offset = source.offsetAt(hit);
        const isPath = /[/]$/.test(source.text.slice(offset - 1, offset));
        return !isPath && regions.some(({ kind, start, end }) => kind === "script" && start <= offset && offset < end);
      });
      const tags = regions.filter(
        ({ kind, text }) => kind === "tag" && /[A-Z-]/.test(text) && pascalCase(text) === name,
      );
      return (isDeclared ? [] : tags).map(({ start, end, text }) => {
        const range = { start: source.positionAt(start), end: source.positionAt(end) };
        const edit = { range, newText: text.includes("-") ? kebabCase(fresh) : fresh };
        return {
          path: user,
          ...range.start,
          edit,
          cause: "a tag with no import, which may find the component by its file's name",
        };
      });
    });
}
