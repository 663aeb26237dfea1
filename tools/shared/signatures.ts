import { clip } from "../../core/api/index.ts";

/** Strings, comments, arrows, and single signs. */
const TOKEN =
  /("""|''')[\s\S]*?\1|(["`])(?:\\.|(?!\2).)*\2|'(?:\\.|[^'\n&<>])*'|(?<=\s)(?:#|\/\/) .*|\/\*[\s\S]*?\*\/|[=-]>|[\s\S]/g;
const COMMENT = /^(#|\/\/|\/\*)./;
/** A colon that opens a block, and not a type. */
const STATEMENT = /^: *($|\n|#|(return|pass|raise|yield)\b|\.\.\.)/;

/** A declaration's text up to its body or its value, on one line. It goes by brackets, so it needs no grammar. */
export function signatureOf(declaration: string, endsAt: "body" | "value" = "body"): string {
  const text = declaration.slice(0, 5000).replace(/\r\n?/g, "\n");
  const open: string[] = [];
  let head = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const last = () => head.trimEnd().slice(-2);
    const isEnd =
      open.length === 0 &&
      (/^(\n|;)$/.test(token) ||
        (token === "{" && !/([:|&,=]|->)$/.test(last())) ||
        (token === ":" && STATEMENT.test(text.slice(index, index + 20))) ||
        token === (endsAt === "body" ? "=>" : "="));
    if (isEnd) break;
    const inTypes = open.length === 0 || open.at(-1) === "<";
    if (/^[([{]$/.test(token) || (token === "<" && inTypes && /[\w=]$/.test(last()))) open.push(token);
    else if (/^[)\]}]$/.test(token) || (token === ">" && inTypes)) open.pop();
    if (!COMMENT.test(token)) head += token;
  }
  return head
    .replace(/(?<=[(<[])\s+|,?\s*\n\s*(?=[)>\]])/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** A long signature loses its type parameters before its parameters. */
export function shortened(signature: string, length: number): string {
  if (signature.length <= length) return signature;
  return clip(signature.replace(/^([^(<]*)<(?:=>|[^<>=]|=(?!>)|<(?:=>|[^<>=]|=(?!>)|<[^<>]*>)*>)*>/, "$1<…>"), length);
}
