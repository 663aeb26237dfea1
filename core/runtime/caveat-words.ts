import type { Caveat, UnfinishedCheck } from "../model/caveats.ts";
import { counted, someOf } from "../model/lists.ts";

const UNFINISHED_CHECKS: Record<UnfinishedCheck, string> = {
  "no-end-signal": "has reported nothing so far, but does not say when it has finished",
  "maybe-outdated": "does not say which text these are for, so they may predate the last edit",
  "check-not-started": "did not start its compiler check; is the file part of a project that builds?",
  "check-running": "is still running its compiler check; ask again shortly",
  "needs-saved-text": "has a compiler check that cannot see unsaved text",
  "related-unseen": "cannot be shown unsaved changes to files of other languages",
  "left-out": "left it out; is it part of the project?",
  "build-unlisted": "reports nothing, but does not say which files the build includes",
};

const DEPTHS = {
  parser: "only the syntax was checked, by a parser that can misread rare code",
  syntax: "only the syntax was checked",
  lint: "only syntax and lint rules were checked",
};

export function describeCaveat(caveat: Caveat): string {
  switch (caveat.kind) {
    case "loading":
      return `${caveat.by} is still loading the project${caveat.activity && ` (${caveat.activity})`}; ask again shortly`;
    case "unfinished":
      return "this takes long, so here is what is known so far; the work goes on, and asking again continues it";
    case "reported":
      return `${caveat.by} reports: ${caveat.message.slice(0, 400)}${caveat.untilRestart ? " (mend that, then call lsp_session with action restart)" : ""}`;
    case "unpublished":
      return `${caveat.by} published nothing for the current text within ${caveat.seconds} s; ask again`;
    case "stopped-elsewhere":
      return `${caveat.by} reports errors elsewhere (${caveat.file}), and may have stopped at those`;
    case "syntactic":
      return `this answer is syntactic: names are matched by spelling, so namesakes may be mixed. ${caveat.cause}`;
    case "shallow-check":
      return `${DEPTHS[caveat.depth]}. ${caveat.cause}`;
    case "skipped":
      return `${counted(caveat.files.length, "file")} ${caveat.what} (${someOf(caveat.files)}): ${describeCaveat(caveat.cause)}`;
    case "limit":
      return `only ${caveat.done} of ${caveat.total} ${caveat.things}; ${caveat.advice}`;
    case "known-gap":
    case "linter-failed":
    case "message":
      return caveat.message;
    default:
      return `${caveat.by} ${UNFINISHED_CHECKS[caveat.kind]}`;
  }
}
