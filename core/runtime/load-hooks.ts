import hookSchema from "../../schemas/hook.schema.json" with { type: "json" };
import type { Hook } from "../api/hooks.ts";
import type { Installation } from "../config/installation.ts";
import { addProblem, type Layer } from "../config/layers.ts";
import { ModuleLoader } from "../config/modules.ts";
import { validator } from "../config/validation.ts";
import type { Problem } from "../model/errors.ts";
import { contained } from "../os/containment.ts";
import { conforms, failureOf } from "../registry/modules.ts";
import type { RegisteredHook, Registry } from "../registry/registry.ts";

/** Hosts give up on some hooks after 30 s, and the other hooks must still have their turn. */
const LOAD_MS = 10_000;

const validateHook = validator(hookSchema);

/** Finds the hooks in the layers' folders, and keeps those that are valid. */
export async function loadHooks(layers: Layer[], installation: Installation): Promise<Omit<Registry, "tools">> {
  const problems: Problem[] = [];
  const report = (problem: Problem) => addProblem(problems, problem);
  const loader = new ModuleLoader(installation, report);
  const hooks = new Map<string, RegisteredHook>();
  for (const layer of layers)
    for (const { name, file } of layer.hooks) {
      try {
        const hook = (await loader.load(layer, file, LOAD_MS)) as Hook | undefined;
        // HSP's own folder also holds a host's plugin, which has no default export.
        if (!hook && layer.kind === "built-in") continue;
        if (!hook) throw new Error("exports no hook; write `export default { … }`, or start its name with _");
        if (layer.kind !== "built-in" && !conforms(file, hook, validateHook, report)) continue;
        const rival = hooks.get(name);
        if (rival && !hook.replaces)
          throw new Error(`clashes with the ${rival.layer} hook ${name}; rename the file, or set \`replaces: true\``);
        const run: Hook["run"] = (event, ctx) =>
          layer.kind === "built-in" ? hook.run(event, ctx) : contained(file, report, () => hook.run(event, ctx));
        hooks.set(name, { ...hook, run, name, file, layer: layer.name });
      } catch (error) {
        report(failureOf(file, error));
      }
    }
  return { hooks, problems };
}
