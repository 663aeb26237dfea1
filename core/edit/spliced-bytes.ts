import { isUtf8 } from "node:buffer";
import { HspError } from "../model/errors.ts";
import type { Source } from "../model/source.ts";
import { type Splice, spliced } from "../model/splices.ts";

/** The same on the file's bytes, of which all outside the splices stay, even those that are not UTF-8. */
export function splicedBytes(bytes: Buffer, source: Source, splices: Splice[]): Buffer {
  const mark = source.hasBom ? "\uFEFF" : "";
  if (isUtf8(bytes)) return Buffer.from(mark + spliced(source.text, splices));
  if (splices.some(({ start, end, text }) => /[^\0-\x7f]/.test(text + source.text.slice(start, end))))
    throw new HspError("it is not UTF-8, and the edit involves characters beyond ASCII; convert it to UTF-8 first");
  // Decoding keeps each ASCII byte as one character, so the two texts agree on the order of those.
  const raw = bytes.toString("latin1");
  const asciiAt = [...raw.matchAll(/[\0-\x7f]/g)].map((match) => match.index);
  const rawOffset = (offset: number) => {
    const before = source.text.slice(0, offset).replace(/[^\0-\x7f]/g, "").length;
    if (!(source.text.charCodeAt(offset) > 0x7f)) return asciiAt[before] ?? raw.length;
    if (offset === 0) return Buffer.byteLength(mark);
    if (source.text.charCodeAt(offset - 1) <= 0x7f) return (asciiAt[before - 1] ?? 0) + 1;
    throw new HspError("it is not UTF-8, and an edit falls between two such characters; convert it to UTF-8 first");
  };
  const moved = splices.map(({ start, end, text }) => ({ start: rawOffset(start), end: rawOffset(end), text }));
  return Buffer.from(spliced(raw, moved), "latin1");
}
