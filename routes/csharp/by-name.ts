import path from "node:path";
import type { Node } from "web-tree-sitter";
import { type Account, type Context, fileMatcher, type Place } from "../../core/api/index.ts";
import { nodesAround, textAround, withTokens } from "../shared/file-facts.ts";
import { fileThatSerialises } from "../shared/serialised-types.ts";

/** Markup that is compiled along with the code, and that csharp-ls does not read. */
export const MARKUP = ["*.razor", "*.cshtml", "*.xaml", "*.axaml", "*.aspx", "*.ascx"];

const SERIALISES =
  /Json(Serializer|Convert|Content)|(As|From)Json|XmlSerializer|YamlDotNet|\bDbSet<|\[ApiController|ControllerBase|\.Map(Get|Post|Put|Patch)\(|GetSection\(|Dapper|Enum\.(Try)?Parse/;
const NAMES_ITSELF =
  /\b(JsonPropertyName|JsonProperty|XmlElement|XmlAttribute|Column|BsonElement|JsonStringEnumMemberName)\(\s*"|\b(Name|PropertyName|Value|Alias)\s*=|Ignore|NotMapped/;
/** Here the text of `nameof` is meant to follow the name. */
const FOLLOWS_NAME = /Exception|ThrowIf|PropertyChang|Property\.|Register|\bLog\w*\(|Action\(|^\s*\[/;

/** Spellings in markup are doubts, unless the symbol cannot be seen from there. */
export async function screenMarkup({ symbol, uses, open, forEdit, rule }: Account, ctx: Context): Promise<void> {
  // In a web project the server lists uses in Razor files, but cannot be asked about them.
  for (const use of forEdit ? uses.filter((one) => fileMatcher(MARKUP)(one.path)) : [])
    rule(use, { is: "doubt", cause: "markup that no server checks uses it" });
  const markup = open.filter((one) => !one.path.endsWith(".cs"));
  if (markup.length === 0) return;
  const [[, own] = []] = await withTokens(ctx, [symbol.at], declarationAt);
  const isBehind = (place: Place) =>
    path.basename(place.path).split(".")[0] === path.basename(symbol.at.path).split(".")[0];
  for (const place of markup) {
    const [before] = textAround(ctx, place, symbol.name);
    if (/(<!--(?!.*-->)|@\*(?!.*\*@))/.test(before)) rule(place, { is: "mention" });
    else if (symbol.within || (own?.isPrivate && !isBehind(place))) rule(place, { is: "other" });
    else rule(place, { is: "doubt", cause: "markup that no server reads may use it" });
  }
}

/** Names that become data: through `nameof`, a serialiser or a native library. */
export async function linkByName({ symbol, declarations, uses, rule }: Account, ctx: Context): Promise<void> {
  const isOwn = ({ path: file }: Place) => file.endsWith(".cs") && !ctx.files.isLibrary(file);
  for (const use of symbol.kind === "parameter" ? [] : uses.filter(isOwn)) {
    const [before, after] = textAround(ctx, use, symbol.name);
    if (/\bnameof\s*\([\w.\s]*$/.test(before) && /^\s*\)/.test(after) && !FOLLOWS_NAME.test(before))
      rule(use, { is: "risk", cause: "nameof makes a string of it, which the rename changes" });
  }
  for (const [place, own] of await withTokens(ctx, declarations.filter(isOwn), declarationAt)) {
    if (/\b(Dll|Library)Import\b/.test(own.attributes) && !own.attributes.includes("EntryPoint"))
      rule(place, { is: "risk", cause: "the native function is found by this name; EntryPoint keeps the old one" });
    if (!own.isData || NAMES_ITSELF.test(own.attributes)) continue;
    const isMarked = /Json|Xml|Data(Member|Contract)|Serializ/.test(own.attributes + own.typeAttributes);
    const file = isMarked
      ? place.path
      : await fileThatSerialises(ctx, own.type, place.path, (text) => SERIALISES.test(text));
    if (file) rule(place, { is: "risk", cause: `a serialiser would use its new name (see ${ctx.display(file)})` });
  }
}

function declarationAt(token: Node) {
  const around = nodesAround(token);
  const member = token.parent?.type === "variable_declarator" ? around[2] : around[0];
  const type = around.slice(1).find((node) => /^(class|record|struct|enum|interface)_declaration$/.test(node.type));
  const textsOf = (node: Node | undefined, wanted: string) =>
    node?.namedChildren.flatMap((child) => (child.type === wanted ? child.text : [])).join() ?? "";
  const modifiers = textsOf(member, "modifier");
  const attributes = textsOf(member, "attribute_list");
  const isPositional = member?.type === "parameter" && around[2]?.type === "record_declaration";
  const isImplicit =
    isPositional || member?.type === "enum_member_declaration" || type?.type === "interface_declaration";
  const isValue = /^(property|field|enum_member)_declaration$/.test(member?.type ?? "") || isPositional;
  const isPublic = isImplicit || modifiers.includes("public");
  return {
    attributes,
    type: type?.childForFieldName("name")?.text ?? "",
    typeAttributes: textsOf(type, "attribute_list"),
    isPrivate: type !== undefined && !isPublic && !/internal|protected/.test(modifiers),
    isData: isValue && !/static|const/.test(modifiers) && (isPublic || /Serializ|DataMember|Json/.test(attributes)),
  };
}
