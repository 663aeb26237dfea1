import { asFailure } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import type { Answer, AskOptions, Query } from "../model/query.ts";
import { inParallel } from "../model/waiting.ts";
import { askServer, byChain, firstAble, NoServer, oneLine } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { SYNTACTIC } from "../session/tool-call.ts";
import { queriesFor } from "./syntax.ts";
import { SYNTACTIC_METHODS, SyntaxAnswers } from "./syntax-answers.ts";

/** Asks the file's chain, and throws when no server answers. */
export async function ask<T>(
  call: ToolCall,
  method: string,
  query: Query,
  options?: AskOptions,
): Promise<{ value: T; server: string }> {
  const [answer] = await askAll<T>(call, method, [query], options);
  if (answer?.state !== "answered") throw answer?.error;
  return answer;
}

/** Asks each query of its file's chain, in one batch per chain. One that fails costs the others nothing. */
export async function askAll<T>(
  call: ToolCall,
  method: string,
  queries: Query[],
  options: AskOptions = {},
): Promise<Answer<T>[]> {
  return byChain(call, queries, (chain, batch) => {
    const servers = options.server
      ? [...chain.servers, ...chain.linters].filter(({ name }) => name === options.server)
      : chain.orderFor(method);
    return firstAble<Answer<T>[]>(call, chain, servers, method, (server) =>
      askServer<T>(call, chain, server, method, batch, options.overlay),
    ).catch(async (error: unknown) => {
      const canParse = SYNTACTIC_METHODS.includes(method) && !options.server && !options.overlay;
      if (!(error instanceof NoServer) || !canParse || !batch[0]) throw error;
      const queries = await queriesFor(call, batch[0].file, "declarations");
      if (queries.length === 0 && !chain.route.grammar?.declarations) throw error;
      return askSyntax<T>(call, method, batch, error);
    });
  });
}

async function askSyntax<T>(call: ToolCall, method: string, queries: Query[], why: NoServer): Promise<Answer<T>[]> {
  call.credit(method, SYNTACTIC);
  call.incomplete({ kind: "syntactic", cause: oneLine(why) });
  const syntactic = new SyntaxAnswers(call);
  return inParallel(queries, 1, (query) =>
    syntactic
      .answer(method, query)
      .then((value): Answer<T> => ({ state: "answered", value: value as T, server: SYNTACTIC }), asFailure),
  );
}

const results = new WeakMap<ToolCall, Map<string, unknown>>();

/** Works a value out once in a call. */
export function once<T>(call: ToolCall, key: string, make: () => T): T {
  return remember(
    remember(results, call, () => new Map()),
    key,
    make,
  ) as T;
}
