import { type Context, commaList, globList } from "../../core/api/index.ts";
import { readCall } from "./calls.ts";
import type { CodeReader } from "./code.ts";
import { type Declaration, type Parameter, parametersOf, signatureOf } from "./declarations.ts";
import { bracketsOf, readList } from "./lists.ts";

/** The tool's arguments besides the target. */
export type SignatureArguments = Partial<Record<"add" | "value" | "pattern" | "remove" | "order", string>>;

/** The arguments, read and checked. */
export interface ChangeRequest {
  added: Added | undefined;
  remove: string[];
  order: string[];
  /** What the calls in a file pass for the new parameter. */
  valueIn(file: string): string | undefined;
}

export interface Added extends Parameter {
  section: "positional" | "rest" | "named" | "keywords";
  /** The dialect in which it is written. */
  dialect: string | undefined;
  /** The type of its default, if that is a literal. */
  literalType: string | undefined;
}

export async function readRequest(
  reader: CodeReader,
  declarations: [Declaration, ...Declaration[]],
  args: SignatureArguments,
): Promise<ChangeRequest> {
  const { ctx } = reader;
  const [add, value] = [args.add?.trim(), args.value?.trim() || undefined];
  const usage = (message: string) => ctx.error(message, "usage");
  const added = add ? await readParameter(reader, declarations, add) : undefined;
  if (added && !added.isOptional && value === undefined)
    throw usage(`${added.name} has no default, so give value: what the existing calls pass for it.`);
  if (added && value !== undefined && (added.section === "rest" || added.section === "keywords"))
    throw usage(`${add} collects any number of arguments. Leave value out.`);
  if (args.pattern?.trim() && !added?.isOptional)
    throw usage(`Every call must pass ${added?.name}, since it has no default. Give it one, or leave pattern out.`);
  if (value !== undefined) await assertOneValue(reader, declarations[0].code.parsed.path, value);
  const passes = await matcherOf(ctx, args.pattern);
  const [remove, order] = [commaList(args.remove), commaList(args.order)];
  return { added, remove, order, valueIn: (file) => (passes(file) ? value : undefined) };
}

/** Refuses what needs no look at the code. */
export function assertComplete(ctx: Context, args: SignatureArguments): void {
  const has = (key: keyof SignatureArguments) => commaList(args[key]).length > 0;
  if (has("value") && !has("add")) throw ctx.error("value is for the parameter that add gives. Give add too.", "usage");
  if (has("pattern") && !has("value"))
    throw ctx.error("pattern limits the calls that pass value. Give add and value too.", "usage");
  if (!has("add") && !has("remove") && !has("order"))
    throw ctx.error("Nothing to change. Give add, remove or order.", "usage");
}

/** Reads a parameter by putting it in the place of a declaration's own. JavaScript's may be written with a type for its `.d.ts`. */
async function readParameter(reader: CodeReader, declarations: Declaration[], text: string): Promise<Added> {
  for (const { code: original, list } of declarations) {
    const source = original.parsed;
    const span = { start: list.start, end: list.start + text.length + 2 };
    const draft =
      source.text.slice(0, list.start) + bracketsOf(original, list).join(text) + source.text.slice(list.end);
    const code = await reader.draft(source.path, draft, span);
    if (!code?.all("parameters").some(({ start, end }) => start === span.start && end === span.end)) continue;
    const signature = signatureOf(code, readList(code, span).items);
    const [parameter, second] = parametersOf(signature);
    if (second)
      throw reader.ctx.error(`add takes one parameter, and ${text} is more. Add them one at a time.`, "usage");
    const { item } = parameter ?? {};
    if (!parameter?.name || !item || item.mark("parameter.receiver") || signature.positionalMark) continue;
    const section = signature.rest
      ? "rest"
      : signature.keywords
        ? "keywords"
        : signature.namedMark
          ? "named"
          : "positional";
    const fallback = item.mark("parameter.default");
    const literal = code.all("constant").find(({ start, end }) => start === fallback?.start && end === fallback.end);
    return {
      ...parameter,
      isOptional: parameter.isOptional || section === "rest" || section === "keywords",
      item: undefined,
      section,
      dialect: code.traits.dialect ?? undefined,
      literalType: literal?.properties.type ?? undefined,
    };
  }
  const example = declarations[0]?.code.traits.example;
  throw reader.ctx.error(
    `${JSON.stringify(text.slice(0, 80))} is not a parameter with a name in this language. Write add as in: ${example}`,
    "usage",
  );
}

async function assertOneValue(reader: CodeReader, like: string, value: string): Promise<void> {
  const text = `f(0, ${value});\n`;
  const code = await reader.draft(like, text, { start: 0, end: text.length });
  const call = code && readCall(code, { start: 0, end: 1 });
  const [, only, more] = call?.arguments ?? [];
  if (only?.item.end === text.length - 3 && !more && only.kind === "positional") return;
  throw reader.ctx.error(
    `value must be one expression, with no name before it, and ${JSON.stringify(value.slice(0, 80))} is not. A string needs its own quotes.`,
    "usage",
  );
}

async function matcherOf(ctx: Context, pattern: string | undefined): Promise<(file: string) => boolean> {
  const globs = globList(pattern);
  const select = async (own: string[]) =>
    own.length > 0 ? new Set((await ctx.select(undefined, own.join(","))).found) : undefined;
  const [wanted, unwanted] = await Promise.all([
    select(globs.filter((glob) => !glob.startsWith("!"))),
    select(globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []))),
  ]);
  if (wanted?.size === 0) throw ctx.error(`No file matches ${pattern}. Check the pattern.`, "usage");
  return (file) => (wanted?.has(file) ?? true) && !unwanted?.has(file);
}
