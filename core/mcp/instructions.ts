import type { RegisteredTool } from "../registry/registry.ts";

/** Hosts that defer tools show the model only this, so it says when each one beats a text search. */
export function instructions(tools: RegisteredTool[]): string {
  return [
    "Answers about code from real language servers, always for the files as they are on disk. For symbols they beat grep: they follow imports and types, skip comments and namesakes, and show source lines. Keep grep for plain text.",
    ...tools.flatMap(({ name, when }) => (when ? `- ${name}: ${when}` : [])),
    "A target is a plain name (total, Cart.total), file:L12, or a handle from an earlier row such as [3]. An answer is whole unless it has an `incomplete:` or `unresolved` line.",
  ].join("\n");
}
