import type { Node } from "web-tree-sitter";
import type { Account, Context, Place } from "../../core/api/index.ts";
import { nodesAround, withTokens } from "../shared/file-facts.ts";
import { fileThatSerialises } from "../shared/serialised-types.ts";

const SERIALISES =
  /\b(ObjectMapper|JsonMapper|Gson|Moshi|Jsonb|JAXBContext|Yaml|ObjectOutputStream|ResponseEntity)\b|@(RestController|RequestBody|ResponseBody|Produces)\b/;
const MARKED =
  /@(Json|Xml|Entity|Embeddable|MappedSuperclass|Document|ConfigurationProperties|Serial|Expose)|\bSerializable\b/;
const NAMES_ITSELF = /@(JsonProperty|SerializedName|Json|JsonbProperty)\(\s*((value|name)\s*=\s*)?"|Ignore|Transient/;
const MAKES_ACCESSORS = /@(lombok\.)?(Data|Value|Getter|Setter|Builder|SuperBuilder|With)\b/;

/** Names that become data or other names: through a serialiser, a native library or generated accessors. */
export async function linkByName({ declarations, forEdit, rule }: Account, ctx: Context): Promise<void> {
  if (!forEdit) return;
  const isOwn = ({ path }: Place) => path.endsWith(".java") && !ctx.files.isLibrary(path);
  for (const [place, own] of await withTokens(ctx, declarations.filter(isOwn), declarationAt)) {
    const risk = (cause: string) => rule(place, { is: "risk", cause });
    if (/\bnative\b/.test(own.modifiers)) risk("the native function is found by this name");
    else if (own.isField && MAKES_ACCESSORS.test(own.modifiers + own.typeHeader))
      risk("Lombok names its accessors after it, and their calls are not renamed");
    else if (own.isData && !NAMES_ITSELF.test(own.modifiers)) {
      const file = MARKED.test(own.modifiers + own.typeHeader)
        ? place.path
        : await fileThatSerialises(ctx, own.type, place.path, (text) => SERIALISES.test(text));
      if (file) risk(`a serialiser would use its new name (see ${ctx.display(file)})`);
    }
  }
}

function declarationAt(token: Node) {
  const around = nodesAround(token);
  const member = token.parent?.type === "variable_declarator" ? around[1] : around[0];
  const type = around.slice(1).find((node) => /^(class|record|enum|interface)_declaration$/.test(node.type));
  const modifiers = member?.namedChildren.find((child) => child.type === "modifiers")?.text ?? "";
  const isField = member?.type === "field_declaration";
  const isComponent = member?.type === "formal_parameter" && around[2]?.type === "record_declaration";
  const isGetter =
    member?.type === "method_declaration" &&
    /^(get|is)\p{Lu}/u.test(token.text) &&
    member.childForFieldName("parameters")?.namedChildCount === 0;
  return {
    modifiers,
    isField,
    type: type?.childForFieldName("name")?.text ?? "",
    typeHeader: type?.text.slice(0, (type.childForFieldName("body")?.startIndex ?? 0) - type.startIndex) ?? "",
    isData:
      (isField || isComponent || isGetter || member?.type === "enum_constant") &&
      !/\b(static|transient)\b/.test(modifiers),
  };
}
