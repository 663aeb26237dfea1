import type { Node } from "web-tree-sitter";
import { moduleOf } from "../modules.ts";
import { bindingsIn, importOf, isBinding, scopeOf, variableIn } from "../reading/bindings.ts";
import { fileOfNode, gather, isEmbedded, isOutside, ownNodes, placeOf } from "../reading/program.ts";
import type { Subject } from "./subject.ts";

/**
 * A variable is one symbol however many statements bind it: overloads, a version for each platform, a fallback for a
 * failed import. So are a module's name and its stub's.
 */
export async function linkTwins(subject: Subject): Promise<void> {
  const { kind, origin, name, account, program } = subject;
  if (kind === "local") await linkVariable(subject, scopeOf(origin));
  // A type parameter, as in `def first[T]`, is no variable of the module.
  if (kind !== "global" || !isBinding(origin)) return;
  const modules = new Set(subject.declarations.map((one) => moduleOf(fileOfNode(one))));
  const isInOwnModule = (one: Node) => modules.has(moduleOf(fileOfNode(one))) && scopeOf(one).type === "module";
  for (const twin of subject.names.filter((one) => isBinding(one) && !importOf(one) && !isEmbedded(one)))
    if (isInOwnModule(twin)) subject.declare(twin);
  const imports = account.uses.filter(({ path, line }) => program.ctx.files.readable(path)?.line(line).includes(name));
  const open = new Set(subject.names.filter(isBinding).map(fileOfNode));
  for (const file of new Set(imports.map(({ path }) => path))) {
    const root = account.forEdit || open.has(file) ? await program.root(file) : undefined;
    const bindings = root && !program.ctx.files.isLibrary(file) ? bindingsIn(root, name) : [];
    if (root && bindings.length > 1 && bindings.some((one) => subject.owns(one))) await linkVariable(subject, root);
  }
}

async function linkVariable(subject: Subject, scope: Node): Promise<void> {
  const { name, values } = subject;
  const bindings = bindingsIn(scope, name);
  await gather(bindings, async (binding) => {
    if (!importOf(binding)) subject.declare(binding);
    else if (binding.parent?.type === "aliased_import" && !binding.parent.text.startsWith(`${name} `))
      subject.use(binding);
    else {
      const found = await values.declarations(binding);
      const twins = ownNodes(found, "identifier").filter(({ text }) => text === name);
      if (twins.length > 0 && subject.kind === "global") {
        for (const twin of twins) subject.declare(twin);
        subject.use(binding);
      } else if (
        found.length > 0 &&
        found.every(isOutside) &&
        binding.parent?.text === name &&
        subject.share(found) === "none"
      )
        // The library keeps its name, and the variable takes the new one.
        subject.rule(placeOf(binding), { is: "use", becomes: (newName) => `${name} as ${newName}` });
      else if (!subject.owns(binding))
        subject.rule(placeOf(binding), { is: "doubt", cause: "an import of another symbol binds the same variable" });
    }
    return [];
  });
  for (const one of variableIn(scope, name)) if (!isBinding(one)) subject.use(one);
}
