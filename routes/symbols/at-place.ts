import {
  type Answer,
  type AskOptions,
  type CodeSymbol,
  type Context,
  contains,
  type Declared,
  declaredAt,
  enclosing,
  groupBy,
  type HspError,
  isCallable,
  type Place,
  placeKey,
  type ServerPlace,
  samePlace,
} from "../../core/api/index.ts";

export const DEFINITION = "textDocument/definition";

/**
 * Where the name at each place is declared. An import that the server cannot follow counts as unbound, although
 * servers give the import itself as the definition.
 */
export async function definitionsOf(
  ctx: Context,
  places: Place[],
  options?: AskOptions,
): Promise<Answer<ServerPlace[]>[]> {
  const answers = await ctx.servers.locateAll(
    DEFINITION,
    places.map((place) => ctx.at(place)),
    options,
  );
  for (const [index, answer] of answers.entries())
    if (answer.state === "answered")
      answer.value = answer.value
        .filter((found) => !isOperator(ctx, found, places[index]))
        .map((found) => onName(ctx, found, places[index]));
  const nearby = answers.flatMap((answer, index) =>
    answer.state === "answered" && answer.value.length === 1
      ? answer.value.filter((found) => found.path === places[index]?.path).map((found) => ({ ...found, index }))
      : [],
  );
  const imports = (await ctx.syntax.withRoles(nearby)).filter(({ role }) => role === "import");
  const groups = [...groupBy(imports, placeKey).values()];
  const onward = await ctx.servers.locateAll(
    DEFINITION,
    groups.flatMap(([first]) => (first ? ctx.at(first) : [])),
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
function onName(ctx: Context, found: ServerPlace, use: Place | undefined): ServerPlace {
  const { path, line, character, end } = found;
  const text = end.line === line ? ctx.files.readable(path)?.line(line).slice(character, end.character) : undefined;
  const name = use && ctx.symbols.nameAt(use);
  const isLonger =
    name && text?.endsWith(name) && ctx.symbols.parseName(text, ctx.files.route(path)?.conventions).name === name;
  return isLonger ? { ...found, character: end.character - name.length } : found;
}

/** The symbol whose name is at the place. */
export async function symbolAt(ctx: Context, place: Place): Promise<CodeSymbol> {
  const [answer] = await definitionsOf(ctx, [place]);
  if (answer?.state === "failed" && !["unsupported", "failed"].includes(answer.error.kind)) throw answer.error;
  return symbolFrom(ctx, place, answer?.state === "answered" ? answer.value : []);
}

/** Asks the chain's next server about a name that the first left unbound, if the route says that it may know more. */
export async function bindByNextServer(ctx: Context, symbol: CodeSymbol): Promise<CodeSymbol> {
  if (symbol.declaration || !(await ctx.files.route(symbol.at.path)?.module())?.asksNextServer) return symbol;
  const [, server] = (await ctx.servers.of(symbol.at.path, DEFINITION)).chain;
  const [answer] = server ? await definitionsOf(ctx, [symbol.at], { server }) : [];
  return answer?.state === "answered" ? symbolFrom(ctx, symbol.at, answer.value) : symbol;
}

/** The symbols at many places, in one batch. `check` sees the errors of the requests that failed, and may throw. */
export async function symbolsAt(
  ctx: Context,
  places: Place[],
  check?: (errors: HspError[]) => void,
): Promise<CodeSymbol[]> {
  const answers = await definitionsOf(ctx, places);
  check?.(answers.flatMap((answer) => (answer.state === "failed" ? answer.error : [])));
  const found = answers.map((answer) => (answer.state === "answered" ? answer.value : []));
  return Promise.all(places.map((place, index) => symbolFrom(ctx, place, found[index] ?? [])));
}

/** The symbol at a place whose definitions are known. */
export async function symbolFrom(ctx: Context, place: Place, definitions: Place[]): Promise<CodeSymbol> {
  const name = ctx.symbols.nameAt(place) ?? "";
  const sameName = definitions.filter((found) => ctx.symbols.nameAt(found) === name);
  let declaration = sameName.find((found) => samePlace(found, place)) ?? sameName[0] ?? definitions[0];
  if (!declaration || declaration.path !== place.path) {
    // Asked at a definition, servers give nothing, or its forward declaration, or the member that it implements.
    const [here] = await ctx.syntax.withRoles([place]);
    const own = here?.role === "import" ? undefined : declaredAt(await ctx.symbols.outlineIfAny(place.path), place);
    if (own && own.kind !== "object" && (isCallable(own) || !declaration)) declaration = own;
  }
  if (!declaration)
    return { name, kind: "name", scope: [], at: place, declaration, declared: undefined, within: undefined };

  const outline = await ctx.symbols.outlineIfAny(declaration.path);
  if (sameName.length === 0) declaration = holderOf(outline, declaration, name) ?? declaration;
  const declared = declaredAt(outline, declaration);
  const named = ctx.symbols.nameAt(declaration) === name;
  const isModule = !named && !declared && declaration.line === 0 && declaration.character === 0;
  const around = isModule ? undefined : enclosing(outline, declaration);
  const [{ role } = { role: "name" }] =
    declared?.local !== false && named ? await ctx.syntax.withRoles([declaration]) : [];
  const inFunction =
    around !== undefined &&
    (isCallable(around) || around.local) &&
    (declared === undefined || (declared.local && declared.parent === around));
  const isMember = ctx.files.readable(declaration.path)?.line(declaration.line)[declaration.character - 1] === ".";
  const fallback = isModule ? "module" : isMember ? "field" : inFunction ? "variable" : "symbol";
  return {
    name,
    kind: role === "parameter" && declared?.local !== false ? "parameter" : (declared?.kind ?? fallback),
    scope: declared?.scope ?? (around ? [...around.scope, ...(isMember ? [] : [around.name])] : []),
    at: named && !ctx.files.isLibrary(declaration.path) ? declaration : place,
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

/** For a member that it cannot bind inside an expression, a server may give the method of the operator around it. */
function isOperator(ctx: Context, found: Place, use: Place | undefined): boolean {
  const { specialMethods, constructors = [] } = (use && ctx.files.route(use.path)?.conventions) ?? {};
  const name = specialMethods && use && ctx.symbols.nameAt(found);
  return Boolean(
    name &&
      !constructors.includes(name) &&
      new RegExp(specialMethods).test(name) &&
      ctx.symbols.nameAt(use) !== name &&
      ctx.symbols.qualifiersBefore(use),
  );
}
