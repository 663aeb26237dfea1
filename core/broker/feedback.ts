import type { Pool } from "./pool.ts";
import type { Scopes } from "./scopes.ts";
import type { Handlers } from "./service.ts";

/** The broker's methods for the report after an edit. */
export type FeedbackMethods = object;

export function feedbackHandlers(_pool: Pool, _scopes: Scopes): Handlers<keyof FeedbackMethods> {
  return {};
}
