import type { Account, Context } from "../../core/api/index.ts";
import { withTokens } from "../shared/file-facts.ts";
import { type RustToken, rustToken } from "./tokens.ts";

/** Derives that turn the names of fields or variants into data. */
const WRITES_NAMES =
  /\b(Serialize|Deserialize|JsonSchema|FromRow|Queryable|Selectable|Insertable|Parser|Args|Subcommand|ValueEnum|StructOpt|FromArgs|EnumString|AsRefStr|IntoStaticStr|Display|FromStr|FromForm|Template|Builder|Getters)\b/;
const EXPORTS = /\b(no_mangle|wasm_bindgen|napi|pyfunction|pyclass|pymethods|pymodule|tauri::command|uniffi::export)\b/;
const NAMES_ITSELF = /\b(rename|name|js_name|export_name|link_name)\s*=|\b(skip|flatten|untagged|transparent)\b/;

/** Names that leave the program: in serialised data, or as symbols for a linker or another language. */
export async function linkByName({ symbol, declarations, forEdit, rule }: Account, ctx: Context): Promise<void> {
  const own = forEdit ? declarations.filter(({ path }) => !ctx.files.isLibrary(path)) : [];
  for (const [place, token] of await withTokens(ctx, own, rustToken)) {
    const cause = whoKnows(symbol.name, token);
    if (cause) rule(place, { is: "risk", cause });
  }
}

function whoKnows(name: string, { declares, owners, modules }: RustToken): string | undefined {
  if (!declares) return undefined;
  const { namespace, isForeign, attributes, outerAttributes } = declares;
  const settings = attributes.filter((one) => !/^(cfg|doc)\b/.test(one));
  if (settings.some((one) => NAMES_ITSELF.test(one)) || namespace === "local") return undefined;
  if (isForeign) return "the linker looks for it by this name; #[link_name] keeps the old one";
  const [exporter] = EXPORTS.exec([...attributes, ...outerAttributes].join()) ?? [];
  if (exporter) return `${exporter} exports it under its name`;
  if (name === "main" && !owners && !modules) return "the program starts at main";
  const derives = outerAttributes.filter((one) => /\bderive\(/.test(one)).join();
  const [derive] = ((namespace === "field" || namespace === "variant") && WRITES_NAMES.exec(derives)) || [];
  return derive && `the derived ${derive} uses its name; a rename attribute keeps the old one`;
}
