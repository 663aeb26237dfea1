import { type CodeSymbol, type Place, placeKey, type References } from "../../core/api/index.ts";
import type { CodeReader } from "./code.ts";

/** What a change of signature needs of an account. */
export type AccountedUses = Pick<References, "places" | "unresolved" | "mentions" | "ruledOut" | "copies">;

/** The accounts of the other names that imports and exports give a symbol, which no search for its own would find. */
export async function aliasAccounts(reader: CodeReader, symbol: CodeSymbol, places: Place[]): Promise<AccountedUses[]> {
  const { ctx } = reader;
  const accounts: AccountedUses[] = [];
  const waiting = new Map(places.map((place) => [placeKey(place), place]));
  const add = (account: AccountedUses) => {
    accounts.push(account);
    for (const place of account.places) waiting.set(placeKey(place), place);
  };
  let isDefaultExport = false;
  for (const place of waiting.values()) {
    const code = ctx.files.isLibrary(place.path) ? undefined : await reader.file(place.path);
    if (!code) continue;
    const word = reader.wordAt(place);
    if (!isDefaultExport && code.endingWith("default-export", word)) {
      isDefaultExport = true;
      // An account for an edit leaves out the importers' own names for it, which a rename would not change.
      const account = await ctx.references(symbol);
      add({ ...account, places: account.places.filter((one) => ctx.symbols.nameAt(one) !== symbol.name) });
    }
    if (code.endingWith("destructured", word)) {
      // A rename would keep this variable's name, so the account leaves its uses out.
      const query = ctx.at(place, { context: { includeDeclaration: true } });
      const own = (await ctx.servers.locate("textDocument/references", query)).filter(
        ({ path }) => path === place.path,
      );
      add({ places: own, unresolved: [], mentions: [], ruledOut: [], copies: [] });
    }
    if (code.endingWith("returned-member", word)) {
      const member = await ctx.symbols.from(place, [place]);
      const account = await ctx.references({ ...member, kind: "property", within: undefined }, { forEdit: true });
      const isRead = (await Promise.all(account.places.map((one) => readsMember(reader, one)))).includes(true);
      const unread = { ...place, cause: "it is returned in an object, and nothing reads it there by name" };
      add({ ...account, unresolved: [...account.unresolved, ...(isRead ? [] : [unread])] });
    }
    const alias = code.matches("alias").find(({ aliased }) => aliased?.end === word.end)?.alias;
    if (!alias || alias.text === symbol.name) continue;
    const at = code.placeOf(alias);
    add(await ctx.references(await ctx.symbols.from(at, [at]), { forEdit: true }));
  }
  return accounts;
}

async function readsMember(reader: CodeReader, place: Place): Promise<boolean> {
  const [code, word] = [await reader.file(place.path), reader.wordAt(place)];
  return (
    code?.source.text[word.start - 1] === "." || ["destructured", "aliased"].some((one) => code?.endingWith(one, word))
  );
}
