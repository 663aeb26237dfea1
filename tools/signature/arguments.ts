import type { Span } from "../../core/api/index.ts";
import type { Argument, Call } from "./calls.ts";
import { type Code, holds } from "./code.ts";
import { declarationAround, type Parameter, parametersOf, type Signature } from "./declarations.ts";
import { type Entry, evaluatedIn } from "./lists.ts";
import type { Revision } from "./revisions.ts";

const SPREAD = "it spreads its arguments";

/** What a call becomes. With a `doubt` that is a guess, and without `entries` there is none. */
export interface NewArguments {
  entries?: (textOf: (span: Span) => string) => Entry[];
  doubt?: string;
}

/** Which parameter each argument fills. */
export interface ArgumentBinding {
  filled: Map<Parameter, Argument>;
  /** Those that go to a parameter which collects arguments, or to none. */
  surplus: Argument[];
  /** A spread that stands for the positional parameters from this one on. */
  spread?: { argument: Argument; from: number };
  /** Nothing is missing or left over. */
  isExact: boolean;
}

/** One argument of the new call: an old one, or a text. */
interface Passed {
  argument?: Argument;
  text?: string;
  /** Set if it is passed by name. */
  keyword?: string;
}

export function bind(passed: Argument[], signature: Signature): ArgumentBinding {
  const { positional, named, rest, keywords } = signature;
  const binding: ArgumentBinding = { filled: new Map(), surplus: [], isExact: true };
  for (const [index, argument] of passed.entries()) {
    const { kind, keyword } = argument;
    const parameter =
      kind === "keyword"
        ? [...positional, ...named].find(({ name, isPositionalOnly }) => name === keyword && !isPositionalOnly)
        : kind === "positional" && !binding.spread
          ? positional[index]
          : undefined;
    if (parameter && !binding.filled.has(parameter)) binding.filled.set(parameter, argument);
    else if (kind === "spread" && !binding.spread && (index < positional.length || !rest))
      binding.spread = { argument, from: index };
    else {
      binding.surplus.push(argument);
      const isTaken =
        kind === "keyword" ? keywords || rest?.name === keyword : kind === "keywords" || rest || binding.spread;
      if (!isTaken || parameter) binding.isExact = false;
    }
  }
  const isOpen = binding.spread || passed.some(({ kind }) => kind === "keywords");
  if (!isOpen && [...positional, ...named].some((one) => !one.isOptional && !binding.filled.has(one)))
    binding.isExact = false;
  return binding;
}

/** The arguments that a call passes after the change. The first `skipped` are for the receiver, and stay. */
export function newArguments(
  call: Call,
  skipped: number,
  { before, after, declaration }: Revision,
  value: string | undefined,
): NewArguments {
  const { traits } = declaration.code;
  const old = call.arguments.slice(skipped);
  const { filled, surplus, spread } = bind(old, before);
  const isNamed = ({ kind }: Argument) => kind === "keyword" || kind === "keywords";
  const collected = before.rest && !after.rest ? [] : surplus.filter((one) => !isNamed(one));
  // Where the call fills every parameter itself, spread keywords can only go to the one that collects them.
  const isFull =
    before.keywords && after.keywords && [...before.positional, ...before.named].every((one) => filled.has(one));
  const isSpread = spread !== undefined || (!isFull && old.some(({ kind }) => kind === "keywords"));
  const covered = spread ? before.positional.slice(spread.from).filter((one) => !filled.has(one)) : [];
  const start = covered[0] ? after.positional.indexOf(covered[0]) : 0;
  if (covered.some((one, index) => start < 0 || after.positional[start + index] !== one)) return { doubt: SPREAD };

  const wanted = (parameter: Parameter): Passed | undefined => {
    if (!parameter.item) return value === undefined ? undefined : { text: value };
    const argument = parameter === covered[0] ? spread?.argument : filled.get(parameter);
    return argument && { argument };
  };
  /** Whether it has to be passed by position, even if that takes fillers before it. */
  const needsPosition = (parameter: Parameter) =>
    wanted(parameter) !== undefined && (!traits.keyword || parameter.isPositionalOnly || parameter === covered[0]);
  const tail = [...(spread && covered.length === 0 ? [spread.argument] : []), ...collected];
  const needed = tail.length > 0 ? after.positional.length : after.positional.findLastIndex(needsPosition) + 1;
  const [inOrder, byName]: [Passed[], Passed[]] = [[], []];
  let isBroken = false;
  for (const [index, parameter] of after.positional.entries()) {
    if (covered.indexOf(parameter) > 0) continue;
    const passed = wanted(parameter);
    const prefersName = passed?.argument ? passed.argument.kind === "keyword" : parameter.isOptional;
    const filler = traits.filler ?? parameter.default;
    if (index < needed && !passed && filler === undefined) return { doubt: SPREAD };
    if (index < needed) inOrder.push(passed ?? { text: filler });
    else if (passed && !isBroken && !prefersName && !(spread && index > start)) inOrder.push(passed);
    else {
      isBroken = true;
      if (passed) byName.push({ ...passed, keyword: parameter.name });
    }
  }
  for (const parameter of after.named) {
    const passed = wanted(parameter);
    if (passed) byName.push({ ...passed, keyword: parameter.name });
  }
  const others = surplus.filter(
    (one) => isNamed(one) && (after.keywords || !before.keywords || one.kind === "keywords"),
  );
  // A keyword that a collecting parameter took so far now fills the new one.
  const clash = others.find(({ keyword }) => parametersOf(after).some((one) => !one.item && one.name === keyword));
  if (clash) return { doubt: `it passes ${clash.keyword} already, which the new parameter would take` };
  const lastKeywords = old.at(-1)?.kind === "keywords" ? old.length - 1 : old.length;
  const rank = ({ argument }: Passed) => (argument ? old.indexOf(argument) : lastKeywords - 0.5);
  const all: Passed[] = [
    ...call.arguments.slice(0, skipped).map((argument) => ({ argument })),
    ...inOrder,
    ...tail.map((argument) => ({ argument })),
    ...[...byName, ...others.map((argument) => ({ argument, keyword: argument.keyword }))].sort(
      (a, b) => rank(a) - rank(b),
    ),
  ];
  const kept = all.flatMap(({ argument }) => argument ?? []);
  const isSame =
    kept.length === all.length &&
    kept.length === call.arguments.length &&
    !byName.some((one) => !one.argument?.keyword);
  const keepsPlaces = before.positional.every((one, index) => after.positional[index] === one);
  const isAllKept = parametersOf(before).every((one) => parametersOf(after).includes(one));
  const isSettled = isSame && isAllKept && (!spread || (keepsPlaces && !traits.filler));
  return {
    doubt: isSpread && !isSettled ? SPREAD : whyEffectsChange(call, kept),
    entries: (textOf) =>
      all.map(({ argument, text = "", keyword }) => {
        if (argument && argument.keyword === keyword) return { text: textOf(argument.item), from: argument.item };
        const own = argument ? textOf(argument.value) : text;
        return { text: keyword ? `${keyword}${traits.keyword}${own}` : own, from: argument?.item };
      }),
  };
}

/** Arguments are evaluated in the order in which they are written. */
function whyEffectsChange({ code, arguments: old }: Call, kept: Argument[]): string | undefined {
  const active = old.filter(({ value }) => hasEffect(code, value));
  if (active.some((one) => !kept.includes(one))) return "the dropped argument may have a side effect";
  const changesSides = (one: Argument, other: Argument) =>
    old.indexOf(one) < old.indexOf(other) !== kept.indexOf(one) < kept.indexOf(other);
  const matters = active.some((one) =>
    kept.some((other) => changesSides(one, other) && !isOutOfReach(code, other.value, one.value)),
  );
  return matters ? "arguments with side effects would run in another order" : undefined;
}

function hasEffect(code: Code, span: Span): boolean {
  const pure = code.inside("pure", span);
  return evaluatedIn(code, "effect", span).some(
    (effect) => !pure.some(({ start, end }) => start === effect.start && end === effect.end),
  );
}

/** Whether a value is the same before and after an effect: a literal, a lambda, or a parameter that the effect does not spell. */
function isOutOfReach(code: Code, value: Span, effect: Span): boolean {
  const isWhole = (capture: string) => code.inside(capture, value).some((mark) => holds(mark, value));
  if (isWhole("deferred")) return true;
  if (isWhole("constant")) return !hasEffect(code, value) && code.inside("interpolation", value).length === 0;
  const text = code.textOf(value);
  const around = declarationAround(code, value);
  return (
    around !== undefined &&
    parametersOf(around.signature).some(({ name }) => name === text) &&
    !code.textOf(effect).includes(text)
  );
}
