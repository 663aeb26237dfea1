import { defineRoute } from "../core/api/index.ts";
import { linkByName } from "./java/by-name.ts";
import { configure } from "./java/environment.ts";
import { move } from "./java/move.ts";
import { doubtTwins } from "./java/twins.ts";

const KEYWORDS = `_ abstract assert boolean break byte case catch char class const continue default do double else enum
  extends false final finally float for goto if implements import instanceof int interface long native new null package
  private protected public return short static strictfp super switch synchronized this throw throws transient true try
  void volatile while`.split(/\s+/);

export default defineRoute({
  refusesName: (newName) => (KEYWORDS.includes(newName) ? "is a keyword" : undefined),
  configure,
  async link(account, ctx) {
    await doubtTwins(account, ctx);
    await linkByName(account, ctx);
  },
  move,
  blindToNewFolders: true,
});
