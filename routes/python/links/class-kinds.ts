import type { Node } from "web-tree-sitter";
import { calleeName, decoratorsOf, keywordValue, nameOf } from "../reading/nodes.ts";
import { isOutside, isStandardLibrary, type Outside, ownNodes } from "../reading/program.ts";
import type { Values } from "../reading/values.ts";

/** What a class's bases and decorators make of the names in its body. */

const RECORD_DECORATOR = /dataclass|^(define|frozen|mutable|s|attrs)$/;
const RECORD_BASE = /^(NamedTuple|TypedDict|BaseModel|RootModel|BaseSettings|SQLModel|Struct)$/;
/** Bases that read nothing by name. */
const PLAIN_BASE = /^(object|Generic|Protocol|ABC|BaseModel|RootModel|Struct|TypedDict|NamedTuple)$/;

/** The last names of the library classes that it inherits from. */
export async function libraryBases(values: Values, type: Node): Promise<string[]> {
  return (await values.lineage(type)).filter(isOutside).map(lastName);
}

/** Whether its annotated fields are its constructor's keywords. */
export async function isRecord(values: Values, type: Node): Promise<boolean> {
  const decorators = ownNodes(await values.lineage(type)).flatMap(decoratorsOf);
  const bases = await libraryBases(values, type);
  return decorators.some((one) => RECORD_DECORATOR.test(calleeName(one))) || bases.some((one) => RECORD_BASE.test(one));
}

export async function isTypedDict(values: Values, type: Node): Promise<boolean> {
  return (await libraryBases(values, type)).includes("TypedDict");
}

/** Whether a metaclass or a framework's base class reads its body, as for an ORM's model or a form. */
export async function isDeclarative(values: Values, type: Node): Promise<boolean> {
  const hasMetaclass = (one: Node) => !/^(ABCMeta|)$/.test(nameOf(keywordValue(one, "metaclass")));
  return ownNodes(await values.lineage(type)).some(hasMetaclass) || (await frameworkBases(values, type)).length > 0;
}

/** Its bases from third-party packages. */
export async function frameworkBases(values: Values, type: Node): Promise<Outside[]> {
  const bases = (await values.lineage(type)).filter(isOutside);
  return bases.filter((base) => !isStandardLibrary(base) && !PLAIN_BASE.test(lastName(base)));
}

function lastName({ name }: Outside): string {
  return name.slice(name.lastIndexOf(".") + 1);
}
