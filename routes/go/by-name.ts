import { readdirSync } from "node:fs";
import path from "node:path";
import type { Account, Context } from "../../core/api/index.ts";
import { fileThatSerialises } from "../shared/serialised-types.ts";
import { type GoDeclaration, goDeclarationAt, isExported } from "./declared.ts";

/** The methods that the standard library looks for at run time, by their numbers of parameters and results. */
const ASSERTED: Record<string, string> = {
  "0:0": "Flush",
  "0:1": "String GoString Error Unwrap Timeout Temporary LogValue IsZero IsBoolFlag Close Flush",
  "0:2": "MarshalJSON MarshalText MarshalBinary MarshalYAML GobEncode Value",
  "0:3": "Hijack",
  "1:1": "UnmarshalJSON UnmarshalText UnmarshalBinary UnmarshalYAML UnmarshalXMLAttr GobDecode Scan Is As",
  "1:2": "WriteTo ReadFrom WriteString MarshalXMLAttr AppendText AppendBinary",
  "2:0": "Format",
  "2:1": "MarshalXML UnmarshalXML Scan",
};
const ENCODES =
  /"(encoding\/(json|xml|gob|asn1)\S*|net\/rpc|\S*(yaml|toml|bson|msgpack|cbor|gorm|sqlx|mapstructure|viper|envconfig)\S*)"|JSON\(/;
const TEST = /^(Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u;

/** What the toolchain and libraries find by its name, with nothing in the code that refers to it. */
export async function linkByName(account: Account, ctx: Context): Promise<void> {
  const { symbol, declarations, forEdit, rule } = account;
  if (!isExported(symbol.name) && !forEdit) return;
  for (const place of declarations.filter((one) => !ctx.files.isLibrary(one.path))) {
    const own = await goDeclarationAt(ctx, place);
    const cause = own && (whoCalls(account, ctx, own) ?? (forEdit ? await whoEncodes(account, ctx, own) : undefined));
    if (cause) rule(place, { is: "risk", cause });
    if (own && forEdit) linkExamples(account, ctx, own);
  }
}

function whoCalls({ symbol: { name }, newName }: Account, ctx: Context, own: GoDeclaration): string | undefined {
  if (own.kind === "method" && ASSERTED[own.arity]?.split(" ").includes(name))
    return `libraries look for a method ${name} at run time, and call it if it is there`;
  if (own.kind !== "function" || newName === undefined) return undefined;
  if (name === "init" || (name === "main" && own.package === "main")) return `Go runs ${name} by that name`;
  if (ctx.source(own.path).text.split(/\r?\n/).includes(`//export ${name}`)) return "C code calls it by this name";
  const [prefix] = (own.path.endsWith("_test.go") && TEST.exec(name)) || [];
  if (!prefix) return undefined;
  if (name === "TestMain" || TEST.exec(newName)?.[0] !== prefix) return "go test finds it by its name";
  const subject = (example: string) => example.replace(/_\p{Ll}.*/u, "");
  return prefix === "Example" && subject(name) !== subject(newName)
    ? "an example is named after what it shows, which go vet checks"
    : undefined;
}

async function whoEncodes({ symbol }: Account, ctx: Context, own: GoDeclaration): Promise<string | undefined> {
  if (own.kind !== "field" || !isExported(symbol.name)) return undefined;
  if (/\b(json|xml|yaml|toml|bson|db|mapstructure):"[^",]/.test(own.tag)) return undefined;
  const cause = "no tag names this field, so an encoder would use its new name";
  if (own.amongTags) return cause;
  const encodes = (text: string) => ENCODES.test(text);
  const file = own.owner
    ? await fileThatSerialises(ctx, own.owner, own.path, encodes)
    : encodes(ctx.source(own.path).text) && own.path;
  return file ? `${cause} (see ${ctx.display(file)})` : undefined;
}

/** `ExampleF`, `ExampleT_M` and `ExampleF_suffix` spell the name inside their own. */
function linkExamples({ symbol: { name }, newName = name, rule }: Account, ctx: Context, own: GoDeclaration): void {
  const lead = `func Example${own.owner && `${own.owner}_`}`;
  const folder = path.dirname(own.path);
  for (const file of readdirSync(folder).filter((one) => one.endsWith("_test.go"))) {
    const source = ctx.files.readable(path.join(folder, file));
    for (let line = 0; source?.text.includes(lead + name) && line < source.lineCount; line++) {
      const text = source.line(line);
      if (!text.startsWith(lead + name) || !/^[_(]/.test(text.slice(lead.length + name.length))) continue;
      rule(
        { path: source.path, line, character: lead.length },
        isExported(newName)
          ? { is: "use" }
          : { is: "risk", cause: "an example can only be named after what is exported" },
      );
    }
  }
}
