import { readlinkSync } from "node:fs";
import path from "node:path";
import { counted, someOf } from "../model/lists.ts";
import { afterMoves, type Move } from "../model/moves.ts";
import { realPath, statOf } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** A link breaks when its target moves without it, or when it is relative and moves without its target. */
export async function reportBrokenLinks(call: ToolCall, checkout: string, moves: Move[]): Promise<void> {
  const links = await call.broker("files/links", { scope: call.router.scopeOf(checkout), since: call.since });
  const broken = links.filter(statOf).filter((link) => {
    const targetFrom = (place: string) => {
      const target = path.resolve(path.dirname(place), readlinkSync(link));
      return path.join(realPath(path.dirname(target)), path.basename(target));
    };
    return targetFrom(afterMoves(moves, link)) !== afterMoves(moves, targetFrom(link));
  });
  if (broken.length > 0)
    call.caveats.add(
      `${counted(broken.length, "symbolic link")} would break: ${someOf(
        broken.map((link) => call.display(link)),
        10,
      )}`,
    );
}
