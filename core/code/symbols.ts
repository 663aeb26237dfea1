import type { HspError } from "../model/errors.ts";
import { groupBy } from "../model/lists.ts";
import { contains, type Place, type ServerPlace, samePlace } from "../model/place.ts";
import { type Answer, type AskOptions, at } from "../model/query.ts";
import { type CodeSymbol, type Declared, declaredAt, enclosing, isCallable } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { locateAll } from "./locations.ts";
import { outlineIfAny } from "./outline.ts";
import { parseName, qualifiersBefore } from "./qualified-names.ts";
import { withRoles } from "./roles.ts";

export const DEFINITION = "textDocument/definition";

/**
 * Where the name at each place is declared. An import that the server cannot follow counts as unbound, although
 * servers give the import itself as the definition.
 */
export async function definitionsOf(
  call: ToolCall,
  places: Place[],
  options?: AskOptions,
): Promise<Answer<ServerPlace[]>[]> {
  const answers = await locateAll(
    call,
    DEFINITION,
    places.map((place) => at(place)),
    options,
  );
  for (const [index, answer] of answers.entries())
    if (answer.state === "answered")
      answer.value = answer.value
        .filter((found) => !isOperator(call, found, places[index]))
        .map((found) => onName(call, found, places[index]));
  const nearby = answers.flatMap((answer, index) =>
    answer.state === "answered" && answer.value.length === 1
      ? answer.value.filter((found) => found.path === places[index]?.path).map((found) => ({ ...found, index }))
      : [],
  );
  const imports = (await withRoles(call, nearby)).filter(({ role }) => role === "import");
  const groups = [...groupBy(imports, ({ path, line, character }) => `${path}:${line}:${character}`).values()];
  const onward = await locateAll(
    call,
    DEFINITION,
    groups.flatMap(([first]) => (first ? at(first) : [])),
    options,
  );
  for (const [group, answer] of onward.entries()) {
    for (const found of groups[group] ?? [])
      answers[found.index] =
        answer.state === "answered"
          ? { ...answer, value: answer.value.filter((next) => !samePlace(next, found)) }
          : answer;
  }
  return answers;
}

/** Some servers give all of `self.name` for a field that an assignment declares, or a variable with its sigil. */
function onName(call: ToolCall, found: ServerPlace, use: Place | undefined): ServerPlace {
  const { path, line, character, end } = found;
  const text = end.line === line ? call.readable(path)?.line(line).slice(character, end.character) : undefined;
  const name = use && nameAt(call, use);
  const isLonger =
    name && text?.endsWith(name) && parseName(text, call.router.routeOf(path)?.conventions).name === name;
  return isLonger ? { ...found, character: end.character - name.length } : found;
}

/** The symbol whose name is at the place. */
export async function symbolAt(call: ToolCall, place: Place): Promise<CodeSymbol> {
  const [answer] = await definitionsOf(call, [place]);
  if (answer?.state === "failed" && !["unsupported", "failed"].includes(answer.error.kind)) throw answer.error;
  return symbolFrom(call, place, answer?.state === "answered" ? answer.value : []);
}

/** Asks the chain's next server about a name that the first left unbound, if the route says that it may know more. */
export async function bindByNextServer(call: ToolCall, symbol: CodeSymbol): Promise<CodeSymbol> {
  if (symbol.declaration || !(await call.routeOf(symbol.at.path).module()).asksNextServer) return symbol;
  const chain = await call.chainOf(symbol.at.path);
  const [, next] = chain.orderFor(DEFINITION).filter((server) => chain.launchesOf(server).specs.length > 0);
  const [answer] = next ? await definitionsOf(call, [symbol.at], { server: next.name }) : [];
  return answer?.state === "answered" ? symbolFrom(call, symbol.at, answer.value) : symbol;
}

/** The symbols at many places, in one batch. `check` sees the errors of the requests that failed, and may throw. */
export async function symbolsAt(
  call: ToolCall,
  places: Place[],
  check?: (errors: HspError[]) => void,
): Promise<CodeSymbol[]> {
  const answers = await definitionsOf(call, places);
  check?.(answers.flatMap((answer) => (answer.state === "failed" ? answer.error : [])));
  const found = answers.map((answer) => (answer.state === "answered" ? answer.value : []));
  return Promise.all(places.map((place, index) => symbolFrom(call, place, found[index] ?? [])));
}

/** The symbol at a place whose definitions are known. */
export async function symbolFrom(call: ToolCall, place: Place, definitions: Place[]): Promise<CodeSymbol> {
  const name = nameAt(call, place) ?? "";
  const sameName = definitions.filter((found) => nameAt(call, found) === name);
  let declaration = sameName.find((found) => samePlace(found, place)) ?? sameName[0] ?? definitions[0];
  if (!declaration || declaration.path !== place.path) {
    // Asked at a definition, servers give nothing, or its forward declaration, or the member that it implements.
    const [here] = await withRoles(call, [place]);
    const own = here?.role === "import" ? undefined : declaredAt(await outlineIfAny(call, place.path), place);
    if (own && own.kind !== "object" && (isCallable(own) || !declaration)) declaration = own;
  }
  if (!declaration)
    return { name, kind: "name", scope: [], at: place, declaration, declared: undefined, within: undefined };

  const outline = await outlineIfAny(call, declaration.path);
  if (sameName.length === 0) declaration = holderOf(outline, declaration, name) ?? declaration;
  const declared = declaredAt(outline, declaration);
  const named = nameAt(call, declaration) === name;
  const isModule = !named && !declared && declaration.line === 0 && declaration.character === 0;
  const around = isModule ? undefined : enclosing(outline, declaration);
  const [{ role } = { role: "name" }] = declared?.local !== false && named ? await withRoles(call, [declaration]) : [];
  const inFunction =
    around !== undefined &&
    (isCallable(around) || around.local) &&
    (declared === undefined || (declared.local && declared.parent === around));
  const isMember = call.readable(declaration.path)?.line(declaration.line)[declaration.character - 1] === ".";
  const fallback = isModule ? "module" : isMember ? "field" : inFunction ? "variable" : "symbol";
  return {
    name,
    kind: role === "parameter" && declared?.local !== false ? "parameter" : (declared?.kind ?? fallback),
    scope: declared?.scope ?? (around ? [...around.scope, ...(isMember ? [] : [around.name])] : []),
    at: named && !call.isLibrary(declaration.path) ? declaration : place,
    declaration,
    declared,
    within:
      inFunction && !isMember && declared?.kind !== "property" && declared?.kind !== "method"
        ? around.range
        : undefined,
  };
}

/** From a call of a function that a property holds, a server may lead to the function, just after the property's name. */
function holderOf(outline: Declared[], place: Place, name: string): Declared | undefined {
  return outline.findLast(
    (entry) =>
      entry.name === name &&
      entry.line === place.line &&
      entry.character < place.character &&
      contains(entry.range, place),
  );
}

export function nameAt(call: ToolCall, place: Place): string | undefined {
  const source = call.readable(place.path);
  return source && call.wordsOf(place.path).at(source, place)?.name;
}

/** Whether opening the file is slow for its server, so that it should not be opened just for a label. */
export async function isCostly(call: ToolCall, file: string): Promise<boolean> {
  return call.router.routeOf(file) !== undefined && (await call.chainOf(file)).servers[0]?.entry.costlyOpen === true;
}

/** For a member that it cannot bind inside an expression, a server may give the method of the operator around it. */
function isOperator(call: ToolCall, found: Place, use: Place | undefined): boolean {
  const { specialMethods, constructors = [] } = (use && call.router.routeOf(use.path)?.conventions) ?? {};
  const name = specialMethods && use && nameAt(call, found);
  return Boolean(
    name &&
      !constructors.includes(name) &&
      new RegExp(specialMethods).test(name) &&
      nameAt(call, use) !== name &&
      qualifiersBefore(call, use),
  );
}
